/* What the keys do. An action is one record, which also makes its line of the help. */
#pragma once

#include "ui/board.h"
#include "ui/keyboard.h"

typedef enum { FOR_ALL, FOR_LIVE, FOR_REPLAY } Audience;

/* The index says which of the action's keys was pressed. */
typedef void ActionHandler(Board *board, int index);

typedef struct {
    const char *keys;       /* their names, apart by spaces */
    const char *shown_keys; /* in the help, if not the same */
    const char *help;
    ActionHandler *run;
    Audience audience;
    bool needs_cursor; /* a wall has none */
} Action;

extern const Action actions[];
extern const size_t action_count;

bool action_applies(const Action *action, const Board *board);

/* Opens what the row under the cursor is about. */
ActionHandler drill_down;
ActionHandler show_error_message;

/* Handles a key in any mode. */
void board_press(Board *board, const Key *key);
void board_choose_window(Board *board, Window window);
