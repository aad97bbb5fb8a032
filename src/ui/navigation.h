/* Opens pages: those of the views, and those that rows and names lead to. */
#pragma once

#include "ui/board.h"

Board *board_new(const Preferences *preferences, double now);
void go_to_view(Board *board, const View *view);
void go_to_place(Board *board, const Place *place);
/* In a list of fleets this opens the one under the cursor. Returns the board that is then shown. */
Board *go_to_chosen_fleet(Board *board);

/* These act on the row under the cursor. */
ActionHandler drill_down;
ActionHandler show_error_message;
