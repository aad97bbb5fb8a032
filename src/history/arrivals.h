/* When finished jobs came due and how long they held a slot, for replaying them. */
#pragma once

#include "history/summary.h"

typedef struct {
    Instant due_at;
    double run_s; /* with its earlier attempts; NAN if it expired before it could start */
    double count;
    double wait_s; /* as it really waited, which orders the jobs of a batch */
} Arrival;

typedef ARRAY(Arrival) Arrivals;

typedef enum {
    ARRIVALS_BY_MINUTE, /* a digest gives one for each minute, with the mean run time */
    ARRIVALS_SINGLY,    /* a digest gives jobs that are drawn to fit it, the same each time */
} ArrivalDetail;

/*
 * Replaces the list by the jobs that finished in [from, to), or by all of a digest, in no order.
 * Those that were cancelled before they started asked for no slot, and are left out.
 */
void entry_arrivals(const Entry *entry, Instant from, Instant to, ArrivalDetail detail,
                    Arrivals *arrivals);
