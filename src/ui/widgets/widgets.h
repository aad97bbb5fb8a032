/* The parts of a screen. One that is given a pointer to an area takes its lines from it. */
#pragma once

#include "ui/board.h"

void draw_header(Canvas *canvas, Rect *area, Board *board);
void draw_footer(Canvas *canvas, Rect *area, Board *board);
void draw_banner(Canvas *canvas, Rect *area, const Board *board);

/* The way to this page, and the mark of its row, which may be NULL. */
void draw_breadcrumb(Canvas *canvas, Rect *area, Board *board, const Row *row);
/* The values of a row, one after another, from the fields of a panel. An unknown one with a drop
 * order is left out. */
void draw_facts(Canvas *canvas, Rect *area, Board *board, const Panel *facts);

/* Shares the area among the page's panes, and draws them. */
void draw_panes(Canvas *canvas, Rect area, Board *board);
/* Up to the first tile without a panel. */
void page_add_tables(Page *page, const Tile tiles[MAX_TILES]);

typedef struct {
    const char *title;
    const char *short_title;
    FieldId trend;
    CellKind unit;
} Chart;

/* Of the row that the page is about. */
typedef struct {
    TableId table;
    const Chart *items;
    int count;
} Charts;

/* Its content is Charts. */
extern const PaneKind charts_pane;
extern const PaneKind table_pane;

/* The widths that the findings of one pane share. */
typedef struct {
    int subject;
    int kind; /* 0 where there is no room for it */
    int row_height;
} FindingLayout;

FindingLayout finding_layout(const Canvas *canvas, const Pane *pane);
void draw_finding(Canvas *canvas, Rect area, const Board *board, FindingLayout layout,
                  const FindingRow *finding);
