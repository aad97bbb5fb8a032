#include "analysis/infer_fires.h"

#include "analysis/cron_times.h"

/* A leader makes up for the times that were missed this long ago: TaskQ's cron_catch_up_window. */
#define CATCH_UP_SPAN HOUR

typedef struct {
    const ScheduleFact *fact;
    const FireKey *key;
    CronTimes times;
    Instant last_time;     /* at which a job was attributed to it */
    Instant since;         /* when its finished jobs begin to be among the candidates */
    FireCandidates strays; /* the unfinished jobs since the last time that fit no time */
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

/* Where the clocks have changed, a time counts only if it does by both offsets. */
static int64_t times_between(const Schedule *schedule, Instant after, Instant before)
{
    const int64_t *offsets = schedule->key->utc_offsets;
    int64_t count = cron_times_between(&schedule->times, after + offsets[0], before + offsets[0]);
    if (count == 0 || offsets[1] == offsets[0])
        return count;
    return MIN(count,
               cron_times_between(&schedule->times, after + offsets[1], before + offsets[1]));
}

/*
 * A busy or new leader fires late, but before the next fire that is on time. So if as many jobs are
 * unexplained as times were missed since the last fire, those jobs are the fires.
 */
static void find_late_fires(Schedule *schedule, Instant time, bool has_own_jobs)
{
    InferredFires *inferred = schedule->inferred;
    bool follows_a_fire = schedule->last_time >= schedule->since;
    int64_t missed = follows_a_fire ? times_between(schedule, schedule->last_time, time) : 0;
    /* The latest fire is known even if it was late, and then it stands for one of those times. */
    missed -= missed > 0 && time == schedule->fact->last_fired_at &&
              times_between(schedule, time - SECOND, time + SECOND) == 0;
    bool are_fires = has_own_jobs && (size_t)missed == schedule->strays.count;
    EACH (const FireCandidate, job, schedule->strays) {
        Instant at = job->fire.created_at;
        Instant after = MAX(at - CATCH_UP_SPAN, schedule->last_time);
        if (are_fires)
            ARRAY_PUSH(inferred->fires, *job);
        else
            inferred->is_ambiguous |= times_between(schedule, after, at) > 0;
    }
    inferred->lacks_cleared |= missed > 0 && !are_fires;
    schedule->strays.count = 0;
}

/* Two jobs at one time, or one job at a time of two schedules, cannot be told apart. */
static void attribute(const Schedules *alike, const FireCandidate *job)
{
    Schedule *first = NULL;
    EACH (Schedule, schedule, *alike) {
        Instant time = time_of_fire(schedule, job->fire.created_at);
        if (time == INSTANT_NONE)
            continue;
        if (!schedule->inferred->is_ambiguous)
            find_late_fires(schedule, time, alike->count == 1);
        schedule->inferred->is_ambiguous |= time == schedule->last_time;
        schedule->last_time = time;
        if (first)
            first->inferred->is_ambiguous = schedule->inferred->is_ambiguous = true;
        else
            first = schedule;
    }
    if (first) {
        ARRAY_PUSH(first->inferred->fires, *job);
    } else if (job->stage != FIRE_CLEARED && instant_is_finite(job->fire.created_at)) {
        EACH (Schedule, schedule, *alike)
            if (job->fire.created_at < schedule->fact->last_fired_at)
                ARRAY_PUSH(schedule->strays, *job);
    }
}

static void free_schedules(Schedules *alike)
{
    EACH (Schedule, schedule, *alike)
        ARRAY_FREE(schedule->strays);
    ARRAY_FREE(*alike);
}

InferredFires *infer_fires(const Facts *facts, FireCandidates *candidates, Instant since)
{
    InferredFires *inferred = allocate(facts->schedules.count + 1, sizeof *inferred);
    Map by_key = {0};
    for (size_t i = 0; i < facts->schedules.count; i++) {
        const ScheduleFact *fact = &facts->schedules.items[i];
        if (!instant_is_finite(fact->last_fired_at))
            continue;
        Schedule schedule = {
            .fact = fact, .last_time = INSTANT_NONE, .since = since, .inferred = &inferred[i]};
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
        free_schedules(entry->record);
    map_free(&by_key);
    return inferred;
}

void inferred_fires_free(InferredFires *inferred, const Facts *facts)
{
    for (size_t i = 0; i < facts->schedules.count; i++)
        ARRAY_FREE(inferred[i].fires);
    free(inferred);
}
