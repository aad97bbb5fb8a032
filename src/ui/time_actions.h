/* The actions that choose which time is shown, and how fast it passes. */
#pragma once

#include "ui/board.h"

ActionHandler cycle_windows, toggle_pause, reread, change_interval, change_speed, step_replay,
    leap_replay, seek_finding, step_past, leap_past;

void board_choose_window(Board *board, Window window);
