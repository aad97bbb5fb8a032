/* Which slice of the history to check or read next, newest first. */
#pragma once

#include "history/history.h"

bool agenda_next_check(const History *history, Stream stream, Slice *slice);
/* Marks each bucket whose fingerprint differs from the one found, so that it is read again. */
void agenda_checked(History *history, const Slice *slice, const Fingerprint *found);
bool agenda_next_read(const History *history, Stream stream, Slice *slice);
