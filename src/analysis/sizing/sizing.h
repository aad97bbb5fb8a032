/* How many workers a span's jobs would have needed. doc/objectives.md has the method. */
#pragma once

#include "analysis/sizing/collect.h"

/* Replays any span that the history holds. demand_queue gives the answers; the caller releases it.
 */
Demand *size_span(const DemandInput *input);
/* A new reference to a snapshot whose sizing rows suppose these changes, and say so. */
Snapshot *sizing_suppose(Snapshot *snapshot, const WhatIfs *what_ifs);
/* The same at once. The rows that the changes concern say that they are being replayed. */
Snapshot *sizing_announce(Snapshot *snapshot, const WhatIfs *what_ifs);
/* About how many jobs sizing_suppose would dispatch, which is its cost. */
double sizing_replayed_jobs(const Snapshot *snapshot, const WhatIfs *what_ifs);
