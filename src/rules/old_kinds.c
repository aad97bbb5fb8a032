#include "rules/kinds.h"

#include <strings.h>

#include "base/text.h"

const KindInfo kind_info[KIND_COUNT] = {
    [KIND_NO_LEADER] = {"no_leader", "NO LEADER", TABLE_FLEET, NEEDS(WORKERS) | NEEDS(LEADER),
                        "Workers are live, but none leads the maintenance."},
    [KIND_UNSERVED] = {"unserved", "STARVED", TABLE_QUEUES, NEEDS_DISPATCH,
                       "Jobs are due, and no live worker serves their queue."},
    [KIND_UNCONFIGURED_ACTOR] = {"unconfigured_actor", "NOCONFIG", TABLE_ACTORS,
                                 NEEDS(WAITING) | NEEDS(ACTORS),
                                 "Jobs wait for an actor that has no actor_config row."},
    [KIND_FAILURE_STORM] = {"failure_storm", "FAILING", TABLE_ACTORS, NEEDS(RECENT),
                            "Many of an actor's attempts failed in the last 5 minutes."},
    [KIND_STARVED] = {"starved", "STARVED", TABLE_QUEUES, NEEDS_DISPATCH,
                      "More is due than one wave can claim, and it has been waiting."},
    [KIND_SATURATED_ACTOR] = {"saturated_actor", "AT-CAP", TABLE_ACTORS,
                              NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(ACTORS),
                              "An actor runs at its cap while its jobs wait."},
    [KIND_EXPIRED_LEASE] = {"expired_lease", "EXPIRED", TABLE_ACTORS, NEEDS(RUNNING),
                            "A running job's lease has run out."},
    [KIND_PROMOTION_STALLED] = {"promotion_stalled", "STALLED", TABLE_QUEUES, NEEDS(WAITING),
                                "An armed job is past its time, and is still not pending."},
    [KIND_RUNAWAY_CRON] = {"runaway_cron", "RUNAWAY", TABLE_SCHEDULES, NEEDS_CRON,
                           "A schedule fired more than was cleared, in both windows."},
    [KIND_SLOW_DRAIN] = {"slow_drain", "SLOW", TABLE_QUEUES, NEEDS_DISPATCH | NEEDS(FINISHED),
                         "At its present rate the queue needs longer than the window."},
    [KIND_STRAND] = {"strand", "STRAND", TABLE_QUEUES,
                     NEEDS_DISPATCH | NEEDS(FINISHED) | NEEDS(RUNNING),
                     "A due job has waited far longer than usual, with no cause in sight."},
    [KIND_CRON_FAILING] = {"cron_failing", "FAILING", TABLE_SCHEDULES, NEEDS(SCHEDULES),
                           "A schedule fails to fire, or is late."},
    [KIND_CRON_LAG] = {"cron_lag", "LAGGING", TABLE_SCHEDULES, NEEDS_CRON,
                       "A schedule has more open fires than a window clears."},
    [KIND_OVERPROVISIONED] = {"overprovisioned", "OVERPROV", TABLE_QUEUES,
                              NEEDS_OCCUPANCY | NEEDS(WAITING) | NEEDS(FINISHED),
                              "A queue's workers have next to nothing to do."},
    [KIND_PAUSED_ACTOR] = {"paused_actor", "CAP-0", TABLE_ACTORS, NEEDS(WAITING) | NEEDS(ACTORS),
                           "An actor with due jobs is paused by a cap of 0."},
    [KIND_IDLE_WORKER] = {"idle_worker", "IDLE", TABLE_WORKERS, NEEDS_OCCUPANCY,
                          "A worker did next to nothing in the whole window."},
};

const KindInfo *kind_named(const char *name)
{
    for (int i = 0; name && i < KIND_COUNT; i++)
        if (strcasecmp(name, kind_info[i].name) == 0)
            return &kind_info[i];
    return NULL;
}

bool kind_is_judged(const KindInfo *kind, const Snapshot *snapshot)
{
    return (kind->needs & snapshot_missing(snapshot)) == 0;
}

const ThresholdInfo threshold_info[THRESHOLD_COUNT] = {{"held_seconds", 60}};
