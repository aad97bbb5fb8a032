/* Text that takes the place of the page: the help, and a job's error message. */
#pragma once

#include "ui/board.h"

void draw_help(Canvas *canvas, Rect area, Board *board);
void draw_error_message(Canvas *canvas, Rect area, Board *board);
