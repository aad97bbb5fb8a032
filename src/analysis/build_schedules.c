/* The cron row set. */
#include "analysis/steps.h"

#include <math.h>

#include "analysis/infer_fires.h"

#define FIRE_PARTS (NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING))

typedef struct {
    ScheduleRow *row;
    bool has_stamped_job;
} ScheduleSum;

static ScheduleRow *add_schedule(Builder *builder, const ScheduleFact *fact)
{
    bool added = false;
    ScheduleRow *row = snapshot_obtain(builder->snapshot, TABLE_SCHEDULES, fact->id, &added);
    const ActorRow *actor = snapshot_find(builder->snapshot, TABLE_ACTORS, fact->actor);
    row->schedule_id = row->row.key;
    row->row.actor = builder_keep(builder, fact->actor);
    row->row.queue = actor ? actor->row.queue : NULL;
    row->name = builder_keep(builder, fact->name);
    row->cron_expr = builder_keep(builder, fact->cron_expr);
    row->timezone = builder_keep(builder, fact->timezone);
    row->dst_strategy = builder_keep(builder, fact->dst_strategy);
    row->enabled = flag_of(fact->enabled);
    row->disabled_by = builder_keep(builder, fact->disabled_by);
    row->next_fire_at = fact->next_fire_at;
    row->last_fired_at = fact->last_fired_at;
    row->consecutive_failures = fact->consecutive_failures;
    row->fires_window = row->cleared_window = builder_zero(builder, FIRE_PARTS);
    row->fires_prior = row->cleared_prior = row->fires_window;
    row->inferred = FLAG_NO;
    row->outstanding = row->running = builder_zero(builder, NEEDS(WAITING) | NEEDS(RUNNING));
    row->failed_job_id = builder_keep(builder, fact->failed_job.id);
    if (fact->failed_job.id)
        row->failed_at = fact->failed_job.finished_at;
    row->failed_with = builder_keep(builder, fact->failed_job.error_class);
    return row;
}

static Instant prior_window_start(const Builder *builder)
{
    return builder->window_start - window_span(builder->snapshot->window);
}

static void count_fires(Builder *builder, ScheduleRow *row, FireCandidate job, double count)
{
    Instant created_at = job.fire.created_at;
    bool cleared = job.stage == FIRE_CLEARED;
    if (!cleared) {
        row->outstanding += count;
        row->running += job.stage == FIRE_RUNNING ? count : 0;
        job_count_add(map_obtain_text(&builder->oldest_open_fires, row->row.key, sizeof(JobCount)),
                      count, created_at);
    }
    if (created_at >= builder->now || created_at < prior_window_start(builder))
        return;
    bool current = created_at >= builder->window_start;
    *(current ? &row->fires_window : &row->fires_prior) += count;
    *(current ? &row->cleared_window : &row->cleared_prior) += cleared ? count : 0;
}

/* Returns whether the job bears the stamp of a schedule. */
static bool add_stamped(Builder *builder, const Map *sums, FireCandidate job, double count)
{
    ScheduleSum *sum = map_find(sums, &job.fire.schedule, sizeof job.fire.schedule);
    if (!sum)
        return false;
    sum->has_stamped_job = true;
    count_fires(builder, sum->row, job, count);
    return true;
}

/* Leaves the finished jobs that may be fires of TaskQ 0.2.2 among the candidates. */
static void add_stamped_fires(Builder *builder, const Map *sums, FireCandidates *candidates)
{
    const Facts *facts = builder->facts;
    EACH (const WaitingGroup, group, facts->waiting)
        if (group->is_fire)
            add_stamped(builder, sums, (FireCandidate){group->fire, FIRE_WAITING}, group->count);
    EACH (const RunningJob, job, facts->running)
        if (job->is_fire)
            add_stamped(builder, sums, (FireCandidate){job->fire, FIRE_RUNNING}, 1);
    EACH (const Fire, fire, facts->undated_fires)
        add_stamped(builder, sums, (FireCandidate){*fire, FIRE_CLEARED}, 1);
    Instant prior_start = prior_window_start(builder);
    EACH (const Bucket, bucket, builder->history->streams[STREAM_JOBS].buckets) {
        if (bucket->to <= prior_start)
            continue;
        EACH (const Fire, fire, bucket->fires) {
            FireCandidate job = {*fire, FIRE_CLEARED};
            if (!add_stamped(builder, sums, job, 1) && facts->source.is_old_release &&
                fire->created_at >= prior_start)
                ARRAY_PUSH(*candidates, job);
        }
    }
}

/* Returns whether they can be trusted. The last fire should be among them, unless it is old. */
static bool add_inferred(Builder *builder, ScheduleRow *row, const InferredFires *inferred)
{
    bool has_last = row->last_fired_at < prior_window_start(builder);
    EACH (const FireCandidate, job, inferred->fires)
        has_last |= seconds_between(job->fire.created_at, row->last_fired_at) < LONGEST_DELAY_S;
    if (inferred->is_ambiguous || !has_last || !builder_has(builder, FIRE_PARTS)) {
        row->fires_window = row->cleared_window = row->fires_prior = row->cleared_prior = NAN;
        row->outstanding = row->running = NAN;
        return false;
    }
    row->inferred = FLAG_YES;
    EACH (const FireCandidate, job, inferred->fires)
        count_fires(builder, row, *job, 1);
    return true;
}

static const char *verdict_of(const ScheduleRow *row)
{
    if (row->tracked == FLAG_NO)
        return "not tracked";
    if (row->runaway_trending == FLAG_UNKNOWN)
        return NULL;
    if (row->enabled == FLAG_NO)
        return "disabled";
    if (row->runaway_trending == FLAG_YES)
        return "runaway";
    if (row->fires_window + row->fires_prior + row->outstanding == 0)
        return "no fires";
    return row->outstanding > 0 ? "open fires" : "cleared";
}

/*
 * Whether the counts that are unknown could show a runaway or a lag. Either takes two unfinished
 * fires, and one from before the window. Where the fires are unknown, any job of the actor may be
 * one.
 */
static bool may_be_behind(Builder *builder, const ScheduleRow *row)
{
    const JobCount *fires = map_find_text(&builder->oldest_open_fires, row->row.key);
    JobCount open = fires ? *fires : (JobCount){0};
    if (row->tracked == FLAG_NO) {
        const ActorNotes *notes = actor_notes(builder, row->row.actor);
        const JobCount waiting[] = {notes->due, notes->retrying, notes->snoozing};
        for (size_t i = 0; i < COUNT_OF(waiting); i++)
            if (waiting[i].count > 0)
                job_count_add(&open, waiting[i].count, waiting[i].oldest);
        EACH (const RunningJob *const, job, notes->running)
            job_count_add(&open, 1, (*job)->created_at);
    }
    return open.count > 1 && open.oldest < builder->window_start;
}

/* The inferred fires are NULL where the ledger stamps them. */
static void finish_schedule(Builder *builder, const ScheduleSum *sum, const InferredFires *inferred)
{
    ScheduleRow *row = sum->row;
    bool is_tracked = sum->has_stamped_job || row->last_fired_at == INSTANT_NONE;
    if (!is_tracked && inferred)
        is_tracked = add_inferred(builder, row, inferred);
    else if (!is_tracked)
        is_tracked = row->last_fired_at < prior_window_start(builder);
    if (builder_has(builder, FIRE_PARTS))
        row->tracked = flag_of(is_tracked);
    if (!isnan(row->fires_window))
        row->runaway_trending = flag_of(row->fires_window > row->cleared_window &&
                                        row->fires_prior > row->cleared_prior);
    row->verdict = verdict_of(row);
    if (row->inferred == FLAG_YES && inferred && inferred->lacks_cleared)
        row->fires_window = row->cleared_window = row->fires_prior = row->cleared_prior = NAN;
    row->is_unjudged = flag_of((!is_tracked || isnan(row->fires_window)) &&
                               row->runaway_trending != FLAG_YES && may_be_behind(builder, row));
}

void build_schedules(Builder *builder)
{
    const Facts *facts = builder->facts;
    Map sums = {0};
    EACH (const ScheduleFact, fact, facts->schedules) {
        ScheduleSum *sum = map_obtain(&sums, &fact->hash, sizeof fact->hash, sizeof *sum);
        sum->row = add_schedule(builder, fact);
    }
    FireCandidates candidates = {0};
    EACH (const FireCandidate, job, facts->open_fire_candidates)
        ARRAY_PUSH(candidates, *job);
    add_stamped_fires(builder, &sums, &candidates);
    InferredFires *inferred = facts->source.is_old_release
                                  ? infer_fires(facts, &candidates, prior_window_start(builder))
                                  : NULL;
    for (size_t i = 0; i < facts->schedules.count; i++)
        finish_schedule(builder, map_find(&sums, &facts->schedules.items[i].hash, sizeof(int64_t)),
                        inferred ? &inferred[i] : NULL);
    if (inferred)
        inferred_fires_free(inferred, facts);
    ARRAY_FREE(candidates);
    map_free(&sums);
}
