/* What the rules need to know of a queue, beyond its row. */
#pragma once

#include "analysis/forecast/scenario.h"
#include "analysis/job_count.h"

/* Armed jobs that will come due faster than they can be cleared. Zeroed is none. */
typedef struct {
    Instant at;
    double jobs;
    double clears_in_s;
    Remedy remedy;
    const char *advice;
} Overload;

/* What a queue's past 7 days needed. Zeroed is unknown. */
typedef struct {
    bool is_known;
    double workers;
    double jobs;
} WeekNeed;

/* What a window shows of a queue's live workers. */
typedef struct {
    double ratio_sum;
    double rated_workers;
    double highest_ratio;
    double peak_slots; /* the sum of their busiest steps */
} BusyTotals;

typedef struct {
    /* These three go by the queue that a worker claims the jobs from. */
    double due;
    JobCount claimable; /* of actors that are not paused */
    double due_under_caps;
    ActorLoads loads;
    Instant last_claim_at;
    double backlog_work_s; /* in slot time */
    Overload overload;
    JobCount overdue_armed;
    double due_paused;
    double due_unconfigured;
    double routed_actors;
    double uncapped_actors;
    double recent_attempts;
    double recent_failures;
    bool has_running_worker;
    Instant last_heartbeat_at; /* of its silent workers, or 0 */
    Instant newest_worker_at;
    /* Each window sets these two anew. */
    BusyTotals busy;
    WeekNeed week;
} QueueNotes;

/* A routed job is claimed from its actor's queue, whatever its own is. */
static inline const char *claim_queue(const ActorRow *actor, const char *queue, bool routed)
{
    return routed && actor->row.memberships & IN_ACTOR_BACKLOG ? actor->row.queue : queue;
}
