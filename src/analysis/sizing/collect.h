/* Collects the jobs that a replay needs, from the loaded history and the present. */
#pragma once

#include "history/history.h"
#include "model/demand.h"
#include "model/snapshot.h"

typedef struct {
    const History *history;
    const Snapshot *snapshot; /* for its workers, slots and caps */
    const Policy *policy;
    const Facts *open; /* for the jobs that are due or running at the span's end; or NULL */
    Instant from;      /* the jobs that finished in [from, to) */
    Instant to;
} DemandInput;

/* It is not sized yet. A pool with too many jobs keeps only its busiest stretch. */
Demand *collect_demand(const DemandInput *input);
