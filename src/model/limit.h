#pragma once

#include "model/snapshot.h"

/* Keeps the worst rows of each table that has more than the limit, and counts the others. */
void limit_rows(Snapshot *snapshot, size_t limit);
