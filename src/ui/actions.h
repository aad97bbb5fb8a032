/* What the keys do on every page. */
#pragma once

#include "ui/keyboard.h"
#include "ui/navigation.h"

/* Up to one without keys. */
extern const Action actions[];

bool action_applies(const Action *action, const Board *board);

/* Sends its command, id or name to the clipboard. */
void copy_row(Board *board, Pick pick);
/* Handles a key in any mode. */
void board_press(Board *board, const Key *key);
