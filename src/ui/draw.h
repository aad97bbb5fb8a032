/* Draws a board on a canvas. It also leaves on the board where things went, for keys and clicks. */
#pragma once

#include "rules/kinds.h"
#include "ui/board.h"

void draw_board(Canvas *canvas, Board *board);

/* The rest is shared by the draw_*.c files. Each takes the lines that it uses from the area. */
void draw_header(Canvas *canvas, Rect *area, Board *board);
void draw_footer(Canvas *canvas, Rect *area, Board *board);
void draw_banner(Canvas *canvas, Rect *area, const Board *board);
void draw_facts(Canvas *canvas, Rect *area, Board *board);
void draw_sheet(Canvas *canvas, Rect area, Board *board);

/* A pane's height in lines. With a single line it shows only its title. */
typedef struct {
    int least;
    int wanted;
} Heights;

Heights table_heights(const Canvas *canvas, const Pane *pane, const Notes *notes);
void draw_table(Canvas *canvas, Board *board, Pane *pane, const Notes *notes);
Heights chart_heights(const Page *page, int width);
void draw_charts(Canvas *canvas, Board *board, const Pane *pane);

/* The widths that the findings of one pane share. */
typedef struct {
    int subject;
    int kind; /* 0 where there is no room for it */
    int row_height;
} FindingLayout;

FindingLayout finding_layout(const Canvas *canvas, const Pane *pane);
void draw_finding(Canvas *canvas, Rect area, const Board *board, FindingLayout layout,
                  const FindingRow *finding);

/* Starts a line that heads a section. Finish it with end_rule. */
Pen start_rule(Canvas *canvas, Rect area);
void end_rule(Pen *pen);
Role title_role(Board *board, const Pane *pane);
