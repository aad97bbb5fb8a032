/* What has ended: the wait row sets, and failures over the window and in the last few minutes. */
#include "analysis/steps.h"

#include <math.h>

#include "base/text.h"

#define UNNAMED_ERROR "(no class)"

const double histogram_bounds_s[HISTOGRAM_BARS - 1] = {0.01, 0.1, 1, 10, 60, 600, 3600};

static void describe_clean_waits(Builder *builder, const WaitRow *row, const Distribution *waits)
{
    QueueRow *queue = queue_row(builder, row->row.queue);
    queue->clean_p95_wait_s = row->p95_wait_s;
    float bars[HISTOGRAM_BARS];
    double below = 0;
    for (int i = 0; i < HISTOGRAM_BARS; i++) {
        double next = i + 1 < HISTOGRAM_BARS
                          ? distribution_count_below(waits, histogram_bounds_s[i])
                          : (double)waits->count;
        bars[i] = (float)(next - below);
        below = next;
    }
    queue->wait_histogram = builder_trend(builder, bars, HISTOGRAM_BARS);
}

static void add_wait(Builder *builder, TableId table, Group *group)
{
    const Series *series = &group->series;
    const char *segment = series->deferred ? "deferred" : "clean";
    const char *const by_queue[3] = {series->queue, segment};
    const char *const by_actor[3] = {series->queue, series->actor, segment};
    bool added = false;
    WaitRow *row = snapshot_obtain_joined(builder->snapshot, table,
                                          table == TABLE_WAITS ? by_queue : by_actor, &added);
    row->row.queue = queue_row(builder, series->queue)->row.key;
    row->segment = segment;
    row->count = (double)group->totals.started;
    row->p50_wait_s = distribution_percentile(&group->totals.waits, 0.5);
    row->p95_wait_s = distribution_percentile(&group->totals.waits, 0.95);
    row->max_wait_s = distribution_max(&group->totals.waits);
    if (table == TABLE_ACTOR_WAITS)
        row->row.actor = builder_keep(builder, series->actor);
    else if (!series->deferred)
        describe_clean_waits(builder, row, &group->totals.waits);
}

static void add_waits(Builder *builder, TableId table, unsigned by)
{
    Tally tally = history_totals(builder->history, builder->window_start, INSTANT_FUTURE,
                                 by | BY_SEGMENT | WITH_WAITS);
    EACH (Group *, group, tally.groups)
        if ((*group)->totals.started > 0)
            add_wait(builder, table, *group);
    tally_free(&tally);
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
        row->retrying = builder->facts->is_past ? NAN : builder_zero(builder, NEEDS(WAITING));
        for (int i = 0; i < OUTCOME_COUNT; i++)
            row->outcomes[i] = builder->facts->errors[PART_FINISHED] ? NAN : 0;
    }
    return row;
}

static ErrorRow *note_error(Builder *builder, const Row *names, const char *error_class, Instant at,
                            const char *job_id)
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
        row->retrying = builder->facts->is_past ? NAN : builder_zero(builder, NEEDS(WAITING));
    }
    if (!row->job_id || at > row->last_at) {
        row->last_at = at;
        row->job_id = builder_keep(builder, job_id);
    }
    return row;
}

static void add_outcomes(Builder *builder, const Series *series, const Totals *totals)
{
    FailureRow *failures = failure_row(builder, series->queue, series->actor);
    for (int i = 0; i < OUTCOME_COUNT; i++)
        failures->outcomes[i] += (double)totals->outcomes[i];
    queue_row(builder, series->queue)->finished_work += (double)totals_finished(totals);
    if (totals_failures(totals) > 0)
        note_error(builder, &failures->row, series->error_class, totals->last_failed_at,
                   uuid_to_text(&totals->last_failed_job).text)
            ->jobs += (double)totals_failures(totals);
}

void build_finished(Builder *builder)
{
    if (builder->facts->errors[PART_FINISHED])
        return;
    Tally tally = history_totals(builder->history, builder->window_start, INSTANT_FUTURE,
                                 BY_QUEUE | BY_ACTOR | BY_ERROR | WITHOUT_ROOTS);
    fleet_row(builder)->has_other_actors = flag_of(tally.has_other_actors);
    EACH (Group *, group, tally.groups)
        add_outcomes(builder, &(*group)->series, &(*group)->totals);
    tally_free(&tally);
    /* The row sets count the roots of workflows too. */
    tally = history_totals(builder->history, builder->window_start, INSTANT_FUTURE, BY_QUEUE);
    EACH (Group *, group, tally.groups)
        queue_row(builder, (*group)->series.queue)->terminalisations +=
            (double)totals_finished(&(*group)->totals);
    tally_free(&tally);
    add_waits(builder, TABLE_WAITS, BY_QUEUE);
    add_waits(builder, TABLE_ACTOR_WAITS, BY_QUEUE | BY_ACTOR);
}

static ErrorRow *add_recent_error(Builder *builder, const Attempt *attempt)
{
    FailureRow *row = failure_row(builder, attempt->queue, attempt->actor);
    ErrorRow *error = note_error(builder, &row->row, attempt->error_class, attempt->finished_at,
                                 uuid_to_text(&attempt->job).text);
    error->recent_attempts += attempt->count;
    return error;
}

/* Attempts come in long runs that share their names, so each run finds its rows once. */
typedef struct {
    const Attempt *first;
    FailureRow *row;
    ActorNotes *actor;
} AttemptRun;

static void add_recent_attempt(Builder *builder, const Attempt *attempt, AttemptRun *run)
{
    if (!run->first || !text_equal(run->first->queue, attempt->queue) ||
        !text_equal(run->first->actor, attempt->actor))
        *run = (AttemptRun){attempt, failure_row(builder, attempt->queue, attempt->actor),
                            obtain_actor_notes(builder, attempt->actor)};
    FailureRow *row = run->row;
    ActorNotes *actor = run->actor;
    row->recent_attempts += attempt->count;
    actor->recent_attempts += attempt->count;
    actor->tries_are_unordered |=
        actor->tries.count > 0 && compare_attempts(*ARRAY_LAST(actor->tries), attempt) > 0;
    ARRAY_PUSH(actor->tries, attempt);
    if (!attempt->failed)
        return;
    row->recent_failures += attempt->count;
    job_count_add_from(builder, &actor->recent_failures,
                       queue_row(builder, attempt->queue)->row.key, attempt->count,
                       attempt->finished_at);
    const ErrorRow *error = add_recent_error(builder, attempt);
    if (!actor->top_error || error->recent_attempts > actor->top_error->recent_attempts)
        actor->top_error = error;
}

static void note_worker(Builder *builder, const Attempt *attempt)
{
    WorkerNotes **worker =
        map_find(&builder->workers_by_hash, &attempt->work.worker, sizeof attempt->work.worker);
    if (!worker || attempt->ending == ENDED_CRASHED)
        return;
    WorkerNotes *notes = *worker;
    notes->last_attempt_ended_at = MAX(notes->last_attempt_ended_at, attempt->finished_at);
    notes->last_attempt_started_at = MAX(notes->last_attempt_started_at, attempt->work.started_at);
}

static void order_tries(Builder *builder)
{
    EACH (const MapEntry, entry, builder->actor_notes.entries) {
        ActorNotes *notes = entry->record;
        if (notes->tries_are_unordered)
            order_attempts(notes->tries.items, notes->tries.count);
    }
}

void build_recent_attempts(Builder *builder)
{
    double attempts = builder_zero(builder, NEEDS(RECENT));
    double failures = attempts;
    double successes = attempts;
    AttemptRun run = {0};
    EACH (const Bucket, bucket, builder->history->streams[STREAM_RECENT].buckets) {
        EACH (const Attempt, attempt, bucket->attempts) {
            if (isnan(attempts) || attempt->finished_at < builder->now - RECENT_SPAN)
                continue;
            note_worker(builder, attempt);
            if (attempt->queue && attempt->actor && attempt_has_expired(attempt))
                add_recent_error(builder, attempt);
            if (attempt->ending == ENDED_SNOOZED || attempt->ending == ENDED_DENIED ||
                attempt_has_expired(attempt))
                continue;
            attempts += attempt->count;
            failures += attempt->failed ? attempt->count : 0;
            successes += attempt->succeeded ? attempt->count : 0;
            if (attempt->queue && attempt->actor)
                add_recent_attempt(builder, attempt, &run);
        }
    }
    EACH_ROW (FailureRow, row, builder->snapshot, TABLE_FAILURES) {
        row->failed_share = ratio_of(row->recent_failures, row->recent_attempts);
        QueueNotes *queue = obtain_queue_notes(builder, row->row.queue);
        queue->recent_attempts += row->recent_attempts;
        queue->recent_failures += row->recent_failures;
        if (row->recent_failures > 0)
            actor_row(builder, row->row.actor);
    }
    order_tries(builder);
    fleet_row(builder)->done_per_second = successes / seconds_between(0, RECENT_SPAN);
    fleet_row(builder)->failed_share = ratio_of(failures, attempts);
}

void build_delays(Builder *builder)
{
    EACH (const WaitingGroup, group, builder->facts->waiting) {
        ActorNotes *notes = obtain_actor_notes(builder, group->actor);
        const QueueRow *queue = queue_row(builder, group->queue);
        ARRAY_PUSH(notes->groups, group);
        if (group->delay == DELAY_SNOOZE)
            job_count_add_from(builder, &notes->snoozing, queue->row.key, group->count,
                               group->first_created_at);
        if (group->delay != DELAY_RETRY)
            continue;
        job_count_add_from(builder, &notes->retrying, queue->row.key, group->count,
                           group->first_created_at);
        FailureRow *failures = failure_row(builder, group->queue, group->actor);
        failures->retrying += group->count;
        note_error(builder, &failures->row, group->error_class, INSTANT_NONE, group->most_tried_job)
            ->retrying += group->count;
    }
}
