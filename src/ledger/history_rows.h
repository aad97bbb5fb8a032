/* Decodes one row of a statement of sql/history/ into a slice's buckets. Names go in the arena. */
#pragma once

#include "ledger/session.h"
#include "ledger/unpack.h"

void decode_check(Cursor *row, Filling into, Arena *arena);
void decode_fires(Cursor *row, Filling into, Arena *arena);
void decode_busy(Cursor *row, Filling into, Arena *arena);
void decode_jobs(Cursor *row, Filling into, Arena *arena);
void decode_attempts(Cursor *row, Filling into, Arena *arena);
