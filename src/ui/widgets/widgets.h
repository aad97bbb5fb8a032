/* The parts of a screen. One that is given a pointer to an area takes its lines from it. */
#pragma once

#include "ui/board.h"

void draw_header(Canvas *canvas, Rect *area, Board *board);
void draw_footer(Canvas *canvas, Rect *area, Board *board);
void draw_tabs(Canvas *canvas, Rect *area, Board *board);
void draw_banner(Canvas *canvas, Rect *area, const Board *board);
/* For a page that draws its own header. It works from the right end. */
void write_windows(Pen *pen, Board *board);
void draw_next_steps(Canvas *canvas, Rect line, Board *board);

/* The way to this page, and the mark of its row, which may be NULL. */
void draw_breadcrumb(Canvas *canvas, Rect *area, Board *board, const Row *row);
/* The values of the page's subject, and then its panes. An unknown value with a drop order is left
 * out. */
void draw_subject(Canvas *canvas, Rect area, Board *board);

/* Shares the area among the page's panes, and draws them. */
void draw_panes(Canvas *canvas, Rect area, Board *board);
/* Up to the first empty tile. */
void page_add_tables(Page *page, const Tile tiles[MAX_TILES]);

/* Its content is a TextPane, of sheet.h. */
extern const PaneKind text_pane;

extern const PaneKind table_pane;

/* The widths that the findings of one pane share. */
typedef struct {
    int width;
    int subject;
    int kind;   /* 0 where there is no room for it */
    int indent; /* of a second line */
} FindingLayout;

/* What a finding loses on a single line. */
typedef enum { LOSES_ACTION, LOSES_DETAIL, LOSES_NOTHING } Loss;

Loss finding_loss(const Canvas *canvas, FindingLayout layout, const Row *row);
/* How many lines past two it can use: one each for an action and evidence that do not fit theirs.
 */
int finding_wrapped_lines(const Canvas *canvas, FindingLayout layout, const Row *row);
FindingLayout finding_layout(const Canvas *canvas, const Pane *pane);
void draw_finding(Canvas *canvas, Rect area, const Board *board, FindingLayout layout,
                  const FindingRow *finding);
