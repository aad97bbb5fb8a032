/* What has ended: the wait row sets, and failures over the window and in the last few minutes. */
#include "analysis/steps.h"

#include <math.h>
#include <string.h>

#define UNNAMED_ERROR "(no class)"

const double histogram_bounds_s[HISTOGRAM_BARS - 1] = {0.01, 0.1, 1, 10, 60, 600, 3600};

typedef struct {
    WaitRow *row;
    Distribution waits;
} WaitSum;

static void add_waits(Builder *builder, Map *sums, TableId table, const SummaryEntry *entry,
                      const Row *names)
{
    const char *segment = entry->series.deferred ? "deferred" : "clean";
    const char *const by_queue[3] = {names->queue, segment};
    const char *const by_actor[3] = {names->queue, names->actor, segment};
    bool added = false;
    WaitRow *row = snapshot_obtain_joined(builder->snapshot, table,
                                          table == TABLE_WAITS ? by_queue : by_actor, &added);
    row->row.queue = names->queue;
    row->row.actor = table == TABLE_WAITS ? NULL : names->actor;
    row->segment = segment;
    if (added)
        row->count = 0;
    row->count += (double)entry->totals.started;
    WaitSum *sum = map_obtain_text(sums, row->row.key, sizeof *sum);
    sum->row = row;
    distribution_add_packed(&sum->waits, entry->packed_waits, builder->history->exact_limit);
}

static void describe_clean_waits(Builder *builder, const WaitSum *sum)
{
    QueueRow *queue = queue_row(builder, sum->row->row.queue);
    queue->clean_p95_wait_s = sum->row->p95_wait_s;
    float bars[HISTOGRAM_BARS];
    double below = 0;
    for (int i = 0; i < HISTOGRAM_BARS; i++) {
        double next = i + 1 < HISTOGRAM_BARS
                          ? distribution_count_below(&sum->waits, histogram_bounds_s[i])
                          : (double)sum->waits.count;
        bars[i] = (float)(next - below);
        below = next;
    }
    queue->wait_histogram = builder_trend(builder, bars, HISTOGRAM_BARS);
}

static void finish_waits(Builder *builder, Map *sums)
{
    EACH (const MapEntry, entry, sums->entries) {
        WaitSum *sum = entry->record;
        sum->row->p50_wait_s = distribution_percentile(&sum->waits, 0.5);
        sum->row->p95_wait_s = distribution_percentile(&sum->waits, 0.95);
        sum->row->max_wait_s = distribution_max(&sum->waits);
        if (!sum->row->row.actor && strcmp(sum->row->segment, "clean") == 0)
            describe_clean_waits(builder, sum);
        distribution_free(&sum->waits);
    }
    map_free(sums);
}

static FailureRow *failure_row(Builder *builder, const char *queue, const char *actor)
{
    bool added = false;
    FailureRow *row = snapshot_obtain_joined(builder->snapshot, TABLE_FAILURES,
                                             (const char *const[3]){queue, actor}, &added);
    if (added) {
        row->row.queue = queue_row(builder, queue)->row.key;
        row->row.actor = builder_keep(builder, actor);
        row->recent_attempts = row->recent_failures = builder_zero(builder, NEEDS(RECENT));
        row->failed_share = NAN;
        for (int i = 0; i < OUTCOME_COUNT; i++)
            row->outcomes[i] = builder->facts->errors[PART_FINISHED] ? NAN : 0;
    }
    return row;
}

static ErrorRow *note_error(Builder *builder, const Row *names, const char *error_class, Instant at,
                            const Uuid *job)
{
    if (!error_class || !*error_class)
        error_class = UNNAMED_ERROR;
    bool added = false;
    ErrorRow *row = snapshot_obtain_joined(
        builder->snapshot, TABLE_ERRORS,
        (const char *const[3]){names->queue, names->actor, error_class}, &added);
    if (added) {
        row->row.queue = names->queue;
        row->row.actor = names->actor;
        row->error_class = builder_keep(builder, error_class);
        row->jobs = builder->facts->errors[PART_FINISHED] ? NAN : 0;
        row->recent_attempts = builder_zero(builder, NEEDS(RECENT));
    }
    if (added || at > row->last_at) {
        row->last_at = at;
        row->job_id = builder_keep(builder, uuid_to_text(job).text);
    }
    return row;
}

static void add_summary(Builder *builder, const Buffer *summary, Map *wait_sums)
{
    SummaryEntry entry;
    for (size_t offset = 0; summary_next(summary, &offset, &entry);) {
        const Totals *totals = &entry.totals;
        FailureRow *failures = failure_row(builder, entry.series.queue, entry.series.actor);
        for (int i = 0; i < OUTCOME_COUNT; i++)
            failures->outcomes[i] += (double)totals->outcomes[i];
        queue_row(builder, entry.series.queue)->terminalisations += (double)totals_finished(totals);
        if (totals_failures(totals) > 0)
            note_error(builder, &failures->row, entry.series.error_class, totals->last_failed_at,
                       &totals->last_failed_job)
                ->jobs += (double)totals_failures(totals);
        if (totals->started > 0) {
            add_waits(builder, wait_sums, TABLE_WAITS, &entry, &failures->row);
            add_waits(builder, wait_sums, TABLE_ACTOR_WAITS, &entry, &failures->row);
        }
    }
}

void build_finished(Builder *builder)
{
    if (builder->facts->errors[PART_FINISHED])
        return;
    Map wait_sums = {0};
    add_summary(builder, &builder->rollup->settled, &wait_sums);
    add_summary(builder, &builder->rollup->fresh, &wait_sums);
    finish_waits(builder, &wait_sums);
}

static void add_recent_attempt(Builder *builder, const Attempt *attempt)
{
    FailureRow *row = failure_row(builder, attempt->queue, attempt->actor);
    ActorNotes *actor = actor_notes(builder, attempt->actor);
    row->recent_attempts++;
    actor->recent_attempts++;
    if (!attempt->failed)
        return;
    row->recent_failures++;
    pile_add_from(builder, &actor->recent_failures, queue_row(builder, attempt->queue), 1,
                  attempt->finished_at);
    ErrorRow *error =
        note_error(builder, &row->row, attempt->error_class, attempt->finished_at, &attempt->job);
    error->recent_attempts++;
    if (!actor->top_error || error->recent_attempts > actor->top_error->recent_attempts)
        actor->top_error = error;
}

void build_recent_attempts(Builder *builder)
{
    double attempts = builder_zero(builder, NEEDS(RECENT));
    double failures = attempts;
    double successes = attempts;
    EACH (const Bucket, bucket, builder->history->streams[STREAM_RECENT].buckets) {
        EACH (const Attempt, attempt, bucket->attempts) {
            if (isnan(attempts) || attempt->finished_at < builder->now - RECENT_SPAN)
                continue;
            attempts++;
            failures += attempt->failed;
            successes += attempt->succeeded;
            if (attempt->queue && attempt->actor)
                add_recent_attempt(builder, attempt);
        }
    }
    EACH_ROW (FailureRow, row, builder->snapshot, TABLE_FAILURES) {
        row->failed_share = ratio_of(row->recent_failures, row->recent_attempts);
        QueueNotes *queue = queue_notes(builder, row->row.queue);
        queue->recent_attempts += row->recent_attempts;
        queue->recent_failures += row->recent_failures;
        if (row->recent_failures > 0)
            actor_row(builder, row->row.actor);
    }
    fleet_row(builder)->done_per_second = successes / seconds_between(0, RECENT_SPAN);
    fleet_row(builder)->failed_share = ratio_of(failures, attempts);
}
