/* The charts of a timeline, one under another, with their scales. */
#pragma once

#include "ui/canvas.h"
#include "views/plot.h"

/* The columns left of the plot. */
enum { CURVE_TITLE_WIDTH = 9, CURVE_GUTTER = 17 };

/* As many as the area has room for. The cursor is a column of the plot, or -1. */
void draw_curves(Canvas *canvas, Rect area, const Plot *plot, const Timeline *earlier, int cursor);
/* The value of each curve in one step. */
void write_readout(Pen *pen, const Plot *plot, const Timeline *timeline, size_t step, Role role);
