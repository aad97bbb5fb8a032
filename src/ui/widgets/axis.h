/* What lies under a timeline's charts: the times, and the marks of what happened. */
#pragma once

#include "ui/canvas.h"
#include "views/marks.h"
#include "views/plot.h"

/* The areas start where the plot does. The cursor is a column of it, or -1. */
void draw_axis(Canvas *canvas, Rect line, const Plot *plot, int cursor);
/* Those at the cursor's step have the first claim to a place for their text. */
void draw_marks(Canvas *canvas, Rect area, const Plot *plot, const Marks *marks,
                size_t cursor_step);
/* "03:05", or "03-01 03:05" where a window spans days. */
Label axis_time(const Timeline *timeline, Instant at);
