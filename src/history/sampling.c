#include "history/sampling.h"

#include <string.h>

/* With so many jobs in the samples, even an actor's 99th percentile rests on 20 of them. */
enum { BUSY_JOBS = 2000 };
/* The days between samples are read again when an actor that they left out stops being busy, so
 * those near the line are read along. */
enum { OMITTED_JOBS = 2 * BUSY_JOBS };
#define SAMPLE_SPAN (2 * HOUR)
#define DECISION_PERIOD MINUTE

Instant sampling_reach(const History *history)
{
    int64_t span = history->needs.long_baseline ? LONG_BASELINE_SPAN : BASELINE_SPAN;
    return instant_floor(history->now - span, HOUR);
}

static bool is_at_this_time_of_day(const History *history, const Bucket *bucket)
{
    if (bucket->to > history->now - HOUR)
        return true;
    int64_t age =
        instant_floor(history->now - SAMPLE_MARGIN, HOUR) + SAMPLE_SPAN - 1 - bucket->from;
    return age >= DAY && age / DAY <= BASELINE_DAYS && age % DAY < SAMPLE_SPAN;
}

bool sampling_includes(const History *history, const Bucket *bucket)
{
    int64_t hours = (instant_floor(history->now, HOUR) - instant_floor(bucket->from, HOUR)) / HOUR;
    return hours == 2 || hours == 4 || hours == 8 || hours == 16 ||
           is_at_this_time_of_day(history, bucket);
}

static uint64_t hash_of(const char *actor)
{
    return hash_bytes(0, actor, strlen(actor));
}

bool sampling_is_busy(const History *history, const char *actor)
{
    uint64_t hash = hash_of(actor);
    return map_find(&history->sampling.busy_actors, &hash, sizeof hash) != NULL;
}

Detail sampling_detail(const History *history, const Bucket *bucket)
{
    const Sampling *sampling = &history->sampling;
    if (bucket->to <= sampling_reach(history))
        return DETAIL_NONE;
    if (sampling_includes(history, bucket))
        return DETAIL_SUMMARY;
    /* What has been read is kept, since it will be a sample again within a day. */
    if (bucket->detail >= DETAIL_SPARSE && !bucket->changed)
        return MIN(bucket->detail, DETAIL_SUMMARY);
    if (!sampling->is_decided)
        return DETAIL_NONE;
    if (sampling->busy_actors.entries.count == 0)
        return DETAIL_SUMMARY;
    return sampling->has_rare_actors ? DETAIL_SPARSE : DETAIL_NONE;
}

static bool has_all_samples(const History *history)
{
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (bucket->detail < DETAIL_SUMMARY && sampling_includes(history, bucket))
            return false;
    return true;
}

/* A count by actor. One that is busy only at other times of day is read in full. */
static Map count_sampled_jobs(const History *history)
{
    Map counts = {0};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        const Summary *summary = is_at_this_time_of_day(history, bucket) ? bucket->summary : NULL;
        Entry entry;
        for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);) {
            uint64_t *count = map_obtain_text(&counts, entry.series.actor, sizeof *count);
            Totals totals = {0};
            if (*count < OMITTED_JOBS)
                entry_add_to(&entry, &totals, INSTANT_PAST, INSTANT_FUTURE, &(Measures){0});
            *count += totals_finished(&totals);
        }
    }
    return counts;
}

/* A sparse bucket no longer serves once an actor that it left out has stopped being busy. */
static void drop_outdated_buckets(History *history)
{
    EACH (Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        EACH (const uint64_t, hash, bucket->omitted)
            if (!map_find(&history->sampling.busy_actors, hash, sizeof *hash))
                bucket->detail = DETAIL_NONE;
}

void sampling_free(Sampling *sampling)
{
    map_free(&sampling->busy_actors);
    map_free(&sampling->omitted_actors);
    *sampling = (Sampling){0};
}

static void choose_busy_actors(History *history)
{
    Sampling *sampling = &history->sampling;
    sampling_free(sampling);
    *sampling = (Sampling){.is_decided = true, .decided_at = history->now};
    Map counts = count_sampled_jobs(history);
    EACH (const MapEntry, entry, counts.entries) {
        uint64_t hash = hash_of(entry->key);
        /* A name that had to be repaired is not the server's, so it could not be left out. */
        if (*(uint64_t *)entry->record < BUSY_JOBS || strchr(entry->key, '\\')) {
            sampling->has_rare_actors = true;
            continue;
        }
        map_obtain(&sampling->busy_actors, &hash, sizeof hash, 1);
        if (*(uint64_t *)entry->record >= OMITTED_JOBS)
            memcpy(map_obtain(&sampling->omitted_actors, &hash, sizeof hash, entry->key_size + 1),
                   entry->key, entry->key_size);
    }
    map_free(&counts);
    drop_outdated_buckets(history);
}

static bool names_rare_actor(const History *history, const Facts *facts)
{
    bool found =
        facts->errors[PART_ACTORS] || (facts->is_past && !history->needs.all_actors_are_busy);
    EACH (const ActorFact, actor, facts->actors)
        found = found || !sampling_is_busy(history, actor->actor);
    EACH (const RunningJob, job, facts->running)
        found = found || !sampling_is_busy(history, job->actor);
    EACH (const WaitingGroup, group, facts->waiting)
        found = found || !sampling_is_busy(history, group->actor);
    return found;
}

void sampling_update(History *history, const Facts *facts)
{
    Sampling *sampling = &history->sampling;
    bool is_due = !sampling->is_decided || history->now >= sampling->decided_at + DECISION_PERIOD;
    if (is_due && has_all_samples(history))
        choose_busy_actors(history);
    if (sampling->is_decided && !sampling->has_rare_actors)
        sampling->has_rare_actors = names_rare_actor(history, facts);
}

Texts sampling_omitted_actors(const History *history, Arena *arena)
{
    const Map *omitted = &history->sampling.omitted_actors;
    const char **names = arena_allocate(arena, omitted->entries.count * sizeof *names);
    for (size_t i = 0; i < omitted->entries.count; i++)
        names[i] = arena_string(arena, omitted->entries.items[i].record);
    return (Texts){names, omitted->entries.count};
}
