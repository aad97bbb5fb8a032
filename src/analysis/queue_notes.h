/* What the rules need to know of a queue, beyond its row. */
#pragma once

#include "analysis/pile.h"

typedef struct {
    Pile runnable;    /* due in this queue, of actors that are not paused */
    Pile claimable;   /* the same, by the queue that a worker claims them from */
    Pile free_to_run; /* of those, the jobs that no cap or missing setting holds back */
    Pile overdue_armed;
    double due_paused;
    double due_unconfigured;
    double due_earlier; /* RECENT_SPAN ago, as far as the ledger shows */
    double routed_actors;
    double uncapped_actors;
    double recent_attempts;
    double recent_failures;
    double busy_ratio_sum;
    double rated_workers;
    double highest_busy_ratio;
    bool has_running_worker;
    double full_workers;
    Instant last_heartbeat_at; /* of its silent workers, or 0 */
    double workers_for_three_spans;
    Instant newest_worker_at;
} QueueNotes;
