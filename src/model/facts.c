#include "model/facts.h"

#include <math.h>

const char *const part_names[PART_COUNT] = {
    [PART_WAITING] = "waiting jobs",   [PART_RUNNING] = "running jobs",
    [PART_WORKERS] = "worker list",    [PART_ACTORS] = "actor settings",
    [PART_QUEUES] = "queue caps",      [PART_SCHEDULES] = "schedules",
    [PART_LEADER] = "leader",          [PART_FINISHED] = "finished jobs",
    [PART_FIRES] = "cron fires",       [PART_BUSY] = "busy times",
    [PART_RECENT] = "recent attempts", [PART_EARLIER] = "earlier jobs",
};

Facts facts_new(void)
{
    return (Facts){
        .source.replay_lag_s = NAN,
        .leader.last_seen_at = INSTANT_NONE,
        .older_job_at = INSTANT_NONE,
    };
}

void facts_free(Facts *facts)
{
    ARRAY_FREE(facts->waiting);
    ARRAY_FREE(facts->crashes);
    ARRAY_FREE(facts->stalled_runs);
    ARRAY_FREE(facts->running);
    map_free(&facts->stuck_retries);
    ARRAY_FREE(facts->workers);
    ARRAY_FREE(facts->actors);
    ARRAY_FREE(facts->queue_caps);
    ARRAY_FREE(facts->schedules);
    ARRAY_FREE(facts->full_buckets);
    ARRAY_FREE(facts->undated_fires);
    map_free(&facts->fire_keys);
    ARRAY_FREE(facts->open_fire_candidates);
    map_free(&facts->crowded_cron_actors);
    arena_free(&facts->arena);
}
