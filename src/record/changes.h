/*
 * Format 2: a line that holds only how a snapshot differs from the one before. Counts and texts
 * stay exact. A measurement is stored again only when it is off by over 1%, and a time by 0.1 s.
 *
 *   {"format":2, "taken_at":..., "step_us":..., "changes":[TABLE...]}
 *   TABLE   {"table":NAME, "drop":[GAP...], "add":[ROW...], "cells":{COLUMN:CELLS...}}
 *   CELLS   [DRIFT, [GAP...], [VALUE...]]
 *
 * A GAP counts the rows passed over before the next one concerned. In "cells" those are the rows
 * that were not dropped; each one passed over gains DRIFT for every second of the step, as ages do.
 * As a VALUE, a count is its change, and a time is in tenths of a second before taken_at.
 */
#pragma once

#include "base/buffer.h"
#include "model/snapshot.h"

enum { CHANGES_FORMAT = 2 };

/* The snapshot before must be as a replay has it. False if the two are too unlike. */
bool changes_write(Buffer *line, const Snapshot *before, const Snapshot *after);
/* NULL if the text is damaged, or does not follow that snapshot. */
Snapshot *changes_apply(const Snapshot *before, const char *text, size_t size);
