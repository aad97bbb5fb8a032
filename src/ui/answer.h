/* How a page gets rows that are read on demand, such as jobs. */
#pragma once

#include "ui/board.h"

/* Sends the request if the page's answer needs it, and adopts the lookup once it is that answer. */
void answer_settle(Board *board, Page *page, Request request, const Lookup *lookup);
/* Drops the rows, which are no answer to a new question, and has the page ask again. */
void answer_forget(Page *page);
/* Why the answer has no rows, or NULL if it just has none. */
const char *answer_absence(const Page *page);
/* Stops a long read, and keeps what has come of it. False if there is none. */
bool answer_stop(Board *board, Page *page);
