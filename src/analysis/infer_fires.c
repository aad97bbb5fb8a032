#include "analysis/infer_fires.h"

#include "analysis/cron_times.h"

typedef struct {
    const ScheduleFact *fact;
    const FireKey *key;
    CronTimes times;
    Instant last_time; /* at which a job was attributed to it */
    InferredFires *inferred;
} Schedule;

typedef ARRAY(Schedule) Schedules;

static int compare_by_creation(const void *a, const void *b)
{
    return compare_instants(&((const FireCandidate *)a)->fire.created_at,
                            &((const FireCandidate *)b)->fire.created_at);
}

/* The time for which the schedule would have created that job, or none. */
static Instant time_of_fire(const Schedule *schedule, Instant created_at)
{
    const ScheduleFact *fact = schedule->fact;
    if (!instant_is_finite(created_at) || created_at > instant_plus(fact->last_fired_at, SECOND))
        return INSTANT_NONE;
    Instant at = instant_floor(created_at, SECOND);
    for (int delay = 0; delay < LONGEST_DELAY_S; delay++, at -= SECOND)
        for (size_t i = 0; i < COUNT_OF(schedule->key->utc_offsets); i++)
            if (cron_times_include(&schedule->times, at + schedule->key->utc_offsets[i]))
                return at;
    return created_at == fact->last_fired_at ? created_at : INSTANT_NONE;
}

/* Two jobs at one time, or one job at a time of two schedules, cannot be told apart. */
static void attribute(const Schedules *alike, const FireCandidate *job)
{
    Schedule *first = NULL;
    EACH (Schedule, schedule, *alike) {
        Instant time = time_of_fire(schedule, job->fire.created_at);
        if (time == INSTANT_NONE)
            continue;
        schedule->inferred->is_ambiguous |= time == schedule->last_time;
        schedule->last_time = time;
        if (first)
            first->inferred->is_ambiguous = schedule->inferred->is_ambiguous = true;
        else
            first = schedule;
    }
    if (first && !first->inferred->is_ambiguous)
        ARRAY_PUSH(first->inferred->fires, *job);
}

InferredFires *infer_fires(const Facts *facts, FireCandidates *candidates)
{
    InferredFires *inferred = allocate(facts->schedules.count + 1, sizeof *inferred);
    Map by_key = {0};
    for (size_t i = 0; i < facts->schedules.count; i++) {
        const ScheduleFact *fact = &facts->schedules.items[i];
        if (!instant_is_finite(fact->last_fired_at))
            continue;
        Schedule schedule = {.fact = fact, .last_time = INSTANT_NONE, .inferred = &inferred[i]};
        bool is_readable = fact->cron_expr && cron_times_parse(&schedule.times, fact->cron_expr);
        const FireKey *key = schedule.key = map_find_text(&facts->fire_keys, fact->id);
        inferred[i].is_ambiguous =
            !is_readable || !key || map_find_text(&facts->crowded_cron_actors, fact->actor);
        if (!is_readable || !key)
            continue;
        Schedules *alike = map_obtain(&by_key, &key->hash, sizeof key->hash, sizeof *alike);
        ARRAY_PUSH(*alike, schedule);
    }
    if (candidates->count > 0)
        qsort(candidates->items, candidates->count, sizeof(FireCandidate), compare_by_creation);
    EACH (const FireCandidate, job, *candidates) {
        const Schedules *alike = map_find(&by_key, &job->fire.schedule, sizeof(int64_t));
        if (alike)
            attribute(alike, job);
    }
    EACH (const MapEntry, entry, by_key.entries)
        ARRAY_FREE(*(Schedules *)entry->record);
    map_free(&by_key);
    return inferred;
}

void inferred_fires_free(InferredFires *inferred, const Facts *facts)
{
    for (size_t i = 0; i < facts->schedules.count; i++)
        ARRAY_FREE(inferred[i].fires);
    free(inferred);
}
