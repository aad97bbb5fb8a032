/* Draws a board on a canvas. It also leaves on the board where things went, for keys and clicks. */
#pragma once

#include "ui/navigation.h"

void draw_board(Canvas *canvas, Board *board);
