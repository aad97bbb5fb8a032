/* What the pages that suppose changes share. Each acts on the queue under the cursor. */
#pragma once

#include "ui/widgets/sheet.h"

ActionHandler what_if_change_workers, what_if_change_cap, what_if_change_arrivals, what_if_forget;

/* For a page's list of actions. */
#define WHAT_IF_ACTION(names, text, word, handler)                                                 \
    {                                                                                              \
        .keys = (names), .help = (text), .hint = (word), .run = (handler), .needs_cursor = true    \
    }
#define WHAT_IF_ACTIONS                                                                            \
    WHAT_IF_ACTION("( )", "if fewer, more workers", "Workers", what_if_change_workers),            \
        WHAT_IF_ACTION("{ }", "if a lower, higher cap", "Cap", what_if_change_cap),                \
        WHAT_IF_ACTION("_ *", "if fewer, more jobs came", "Arrivals", what_if_change_arrivals)

void board_suppose(Board *board, Change change, const char *subject, double to);
/* Takes lines from the bottom of the area for a text about the row under the cursor. */
void draw_row_detail(Canvas *canvas, Rect *area, Board *board, SheetWriter *write);
