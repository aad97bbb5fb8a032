/* What the keys do on every page. */
#pragma once

#include "ui/keyboard.h"
#include "ui/navigation.h"

extern const Action actions[];
extern const size_t action_count;

bool action_applies(const Action *action, const Board *board);

/* Handles a key in any mode. */
void board_press(Board *board, const Key *key);
void board_choose_window(Board *board, Window window);
