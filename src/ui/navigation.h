/* Opens pages: those of the views, and those that rows lead to. */
#pragma once

#include "ui/board.h"

Board *board_new(const Preferences *preferences, double now);

/* Opens what the row under the cursor is about. */
ActionHandler drill_down;
ActionHandler show_error_message;
