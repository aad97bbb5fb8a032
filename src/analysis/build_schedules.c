/* The cron row set. */
#include "analysis/steps.h"

#include <math.h>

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
    row->outstanding = builder_zero(builder, NEEDS(WAITING) | NEEDS(RUNNING));
    return row;
}

static void add_fires(Builder *builder, const Map *sums, const Fire *fire, double count,
                      bool cleared)
{
    ScheduleSum *sum = map_find(sums, &fire->schedule, sizeof fire->schedule);
    if (!sum)
        return;
    ScheduleRow *row = sum->row;
    sum->has_stamped_job = true;
    if (!cleared) {
        row->outstanding += count;
        job_count_add(map_obtain_text(&builder->oldest_open_fires, row->row.key, sizeof(JobCount)),
                      count, fire->created_at);
    }
    Instant prior_start = builder->window_start - window_span(builder->snapshot->window);
    if (fire->created_at >= builder->now || fire->created_at < prior_start)
        return;
    bool current = fire->created_at >= builder->window_start;
    *(current ? &row->fires_window : &row->fires_prior) += count;
    *(current ? &row->cleared_window : &row->cleared_prior) += cleared ? count : 0;
}

static void add_all_fires(Builder *builder, const Map *sums)
{
    EACH (const WaitingGroup, group, builder->facts->waiting)
        if (group->is_fire)
            add_fires(builder, sums, &group->fire, group->count, false);
    EACH (const RunningJob, job, builder->facts->running)
        if (job->is_fire)
            add_fires(builder, sums, &job->fire, 1, false);
    EACH (const Fire, fire, builder->facts->undated_fires)
        add_fires(builder, sums, fire, 1, true);
    Instant prior_start = builder->window_start - window_span(builder->snapshot->window);
    EACH (const Bucket, bucket, builder->history->streams[STREAM_JOBS].buckets) {
        if (bucket->to <= prior_start)
            continue;
        EACH (const Fire, fire, bucket->fires)
            add_fires(builder, sums, fire, 1, true);
    }
}

/* Its last fire should be among the jobs that we hold, unless the ledger stamps none. */
static bool is_untracked(const Builder *builder, const ScheduleSum *sum)
{
    Instant fired_at = sum->row->last_fired_at;
    Instant prior_start = builder->window_start - window_span(builder->snapshot->window);
    return !sum->has_stamped_job && fired_at != INSTANT_NONE &&
           (fired_at >= prior_start || builder->facts->source.is_old_release);
}

static const char *verdict_of(const ScheduleRow *row)
{
    if (row->runaway_trending == FLAG_UNKNOWN)
        return NULL;
    if (row->tracked == FLAG_NO)
        return "not tracked";
    if (row->enabled == FLAG_NO)
        return "disabled";
    if (row->runaway_trending == FLAG_YES)
        return "runaway";
    if (row->fires_window + row->fires_prior + row->outstanding == 0)
        return "no fires";
    return row->outstanding > 0 ? "open fires" : "cleared";
}

void build_schedules(Builder *builder)
{
    Map sums = {0};
    EACH (const ScheduleFact, fact, builder->facts->schedules) {
        ScheduleSum *sum = map_obtain(&sums, &fact->hash, sizeof fact->hash, sizeof *sum);
        sum->row = add_schedule(builder, fact);
    }
    add_all_fires(builder, &sums);
    EACH (const MapEntry, entry, sums.entries) {
        const ScheduleSum *sum = entry->record;
        ScheduleRow *row = sum->row;
        if (builder_has(builder, FIRE_PARTS)) {
            row->runaway_trending = flag_of(row->fires_window > row->cleared_window &&
                                            row->fires_prior > row->cleared_prior);
            row->tracked = flag_of(!is_untracked(builder, sum));
        }
        row->verdict = verdict_of(row);
    }
    map_free(&sums);
}
