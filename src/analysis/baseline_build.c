/* Makes the baselines from the history, in one pass over it. */
#include "analysis/baseline.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"
#include "history/sampling.h"

/* They are kept a second for each so many series, which holds their cost to about 1% of a core. */
enum { ENTRIES_PER_SECOND = 2000, LONGEST_KEEP_S = 60 };

static const Baseline NO_JOBS = {
    .first_at = INSTANT_NONE,
    .last_at = INSTANT_NONE,
    .last_success_at = INSTANT_NONE,
    .last_lost_at = INSTANT_NONE,
    .longest_run_s = NAN,
    .p50_run_s = NAN,
    .p90_run_s = NAN,
    .p99_run_s = NAN,
    .mean_run_s = NAN,
    .median_run_s = NAN,
    .prompt_run_s = NAN,
    .slowed_at = INSTANT_NONE,
    .longest_life_s = NAN,
    .retry_share = NAN,
    .progress_per_s = NAN,
};

static Baseline *add_place(Map *baselines, const char *name, EntryPlace place, bool is_sampled)
{
    Baseline *baseline = map_obtain_text(baselines, name, sizeof *baseline);
    if (baseline->places.count == 0) {
        *baseline = NO_JOBS;
        baseline->name = ARRAY_LAST(baselines->entries)->key;
    }
    baseline->is_sampled |= is_sampled;
    baseline->first_at = instant_earlier(baseline->first_at, place.summary->earliest);
    baseline->last_at = instant_later(baseline->last_at, place.summary->latest);
    ARRAY_PUSH(baseline->places, place);
    return baseline;
}

static void add_bucket(Baselines *baselines, const History *history, const Bucket *bucket)
{
    Summary *summary = summary_retain(bucket->summary);
    ARRAY_PUSH(baselines->summaries, summary);
    bool is_sample = sampling_includes(history, bucket);
    Entry entry;
    Reader in = summary_read(summary);
    for (size_t left = in.size; summary_take(summary, &in, &entry); left = in.size) {
        bool is_busy = sampling_is_busy(history, entry.series.actor);
        baselines->entries++;
        if ((is_busy && !is_sample) || entry.series.is_flow_root)
            continue;
        EntryPlace place = {summary, (uint32_t)(summary->entries.size - left)};
        add_place(&baselines->actors, entry.series.actor, place, is_busy);
        add_place(&baselines->queues, entry.series.queue, place, is_busy);
    }
}

static bool is_read(const History *history, const Bucket *bucket)
{
    return bucket->detail >= (sampling_includes(history, bucket) ? DETAIL_SUMMARY : DETAIL_SPARSE);
}

static size_t count_unread(const History *history)
{
    size_t unread = !history->sampling.is_decided;
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        unread += sampling_detail(history, bucket) != DETAIL_NONE && !is_read(history, bucket);
    return unread;
}

static void add_span(Instants *spans, const Bucket *bucket)
{
    if (spans->count > 0 && *ARRAY_LAST(*spans) == bucket->from)
        spans->count--;
    else
        ARRAY_PUSH(*spans, bucket->from);
    ARRAY_PUSH(*spans, bucket->to);
}

/* An actor's steps, and its totals, in the making. */
typedef struct {
    Baseline *baseline;
    const Baselines *baselines;
    const History *history;
    Totals all;
    double prompt_work_s;
} ActorSum;

static BaselineStep *step_of(const ActorSum *sum, const Entry *entry)
{
    const Buckets *buckets = &sum->history->streams[STREAM_JOBS].buckets;
    const Bucket *bucket = bucket_at(buckets->items, buckets->count, entry->base);
    assert(bucket);
    Baseline *baseline = sum->baseline;
    if (baseline->steps.count > 0 && ARRAY_LAST(baseline->steps)->from == bucket->from)
        return ARRAY_LAST(baseline->steps);
    BaselineStep step = {.from = bucket->from, .to = MIN(bucket->to, sum->history->now)};
    Instant start = baseline->steps.count > 0 ? ARRAY_LAST(baseline->steps)->to : step.from;
    if (!baseline_covers(sum->baselines, baseline, start, step.to))
        start = step.from;
    step.seconds = (float)seconds_between(start, step.to);
    ARRAY_PUSH(baseline->steps, step);
    return ARRAY_LAST(baseline->steps);
}

static void add_entry(const Entry *entry, void *context)
{
    ActorSum *sum = context;
    Totals before = sum->all;
    entry_add_to(entry, &sum->all, INSTANT_PAST, INSTANT_FUTURE,
                 &(Measures){.waits = true, .runs = true, .exact_limit = LIVE_EXACT_SAMPLES});
    BaselineStep *step = step_of(sum, entry);
    float failed = (float)(sum->all.outcomes[OUTCOME_FAILED] - before.outcomes[OUTCOME_FAILED]);
    *(text_equal(entry->series.error_class, EXPIRED_ERROR) ? &step->expired : &step->failed) +=
        failed;
    if (totals_lost(&sum->all) > totals_lost(&before))
        sum->baseline->last_lost_at = step->to;
    step->succeeded +=
        (float)(sum->all.outcomes[OUTCOME_SUCCEEDED] - before.outcomes[OUTCOME_SUCCEEDED]);
    step->run_s += (float)((sum->all.runs.sum - before.runs.sum) / SECOND);
    step->delay_s += (float)(sum->all.delay_s - before.delay_s);
    /* A worker with room claims a job within a second of its enqueue. */
    if (sum->all.waits.sum - before.waits.sum <=
        (double)(sum->all.started - before.started) * SECOND) {
        sum->baseline->prompt_runs += (double)(sum->all.runs.count - before.runs.count);
        sum->prompt_work_s += (sum->all.runs.sum - before.runs.sum) / SECOND;
    }
}

static Point run_time_of(const BaselineStep *step)
{
    return (Point){step->run_s, step->succeeded};
}

/* In a young ledger, or for a rare actor, the runs of a slowdown would soon outnumber the others.
 */
static void leave_out_slowdown(Baseline *baseline, Instant now)
{
    Instant since = baseline_rise(baseline, SERIES_DURATION, run_time_of).since;
    if (since < now - DAY)
        return;
    Totals before = baseline_totals(baseline, INSTANT_PAST, since, (Measures){.runs = true});
    baseline->slowed_at = since;
    baseline->median_run_s = distribution_percentile(&before.runs, 0.5);
    totals_free(&before);
}

static void describe_actor(Baseline *baseline, const Baselines *baselines, const History *history)
{
    ActorSum sum = {.baseline = baseline, .baselines = baselines, .history = history};
    baseline_visit(baseline, INSTANT_PAST, INSTANT_FUTURE, add_entry, &sum);
    Totals *all = &sum.all;
    double successes = (double)all->outcomes[OUTCOME_SUCCEEDED];
    baseline->runs = (double)all->runs.count;
    if (successes > 0 || totals_failures(all) > 0)
        baseline->last_at = MAX(successes > 0 ? all->last_succeeded_at : INSTANT_NONE,
                                totals_failures(all) > 0 ? all->last_failed_at : INSTANT_NONE);
    if (successes > 0) {
        baseline->last_success_at = all->last_succeeded_at;
        baseline->longest_run_s = distribution_max(&all->runs);
        baseline->p50_run_s = baseline->median_run_s = distribution_percentile(&all->runs, 0.5);
        baseline->p90_run_s = distribution_percentile(&all->runs, 0.9);
        baseline->p99_run_s = distribution_percentile(&all->runs, 0.99);
        baseline->mean_run_s = distribution_mean(&all->runs);
        baseline->prompt_run_s = sum.prompt_work_s / baseline->prompt_runs;
        baseline->backlog_share = totals_backlog_share(all);
        baseline->longest_life_s = seconds_between(0, all->longest_life);
        baseline->retry_share =
            (double)all->retries_to_succeed / (successes + (double)all->retries_to_succeed);
        baseline->progress_per_s = (double)all->progress * SECOND / all->runs.sum;
        leave_out_slowdown(baseline, history->now);
    }
    totals_free(all);
}

static bool is_fresh(const Baselines *baselines, const History *history)
{
    int64_t keep_s = MIN((int64_t)baselines->entries / ENTRIES_PER_SECOND, LONGEST_KEEP_S);
    int64_t age = history->now - baselines->at;
    /* While they load, they are made again whenever half of the rest is in. */
    return age >= 0 && age < keep_s * SECOND && baselines->reach == sampling_reach(history) &&
           2 * count_unread(history) >= baselines->unread_buckets;
}

static void set_states(Baselines *baselines, const Map *named, bool has_samples)
{
    EACH (const MapEntry, entry, named->entries) {
        Baseline *baseline = entry->record;
        bool is_whole = baselines->unread_buckets == 0 || (baseline->is_sampled && has_samples);
        baseline->state = is_whole ? BASELINE_KNOWN : BASELINE_UNREAD;
    }
}

static Baselines make_baselines(const History *history)
{
    Baselines made = {.at = history->now,
                      .reach = sampling_reach(history),
                      .absent = NO_JOBS,
                      .unread_buckets = count_unread(history)};
    made.absent.state = made.unread_buckets == 0 ? BASELINE_NEW : BASELINE_UNREAD;
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        if (bucket->to <= made.reach || !is_read(history, bucket))
            continue;
        add_span(&made.read_spans, bucket);
        if (sampling_includes(history, bucket))
            add_span(&made.sample_spans, bucket);
        if (bucket->summary)
            add_bucket(&made, history, bucket);
    }
    EACH (const MapEntry, entry, made.actors.entries) {
        Baseline *baseline = entry->record;
        describe_actor(baseline, &made, history);
        if (baseline->slowed_at != INSTANT_NONE)
            ARRAY_PUSH(made.slowed, baseline);
    }
    set_states(&made, &made.actors, history->sampling.is_decided);
    set_states(&made, &made.queues, history->sampling.is_decided);
    return made;
}

void baselines_update(Baselines *baselines, const History *history)
{
    if (is_fresh(baselines, history))
        return;
    baselines_free(baselines);
    *baselines = make_baselines(history);
}

static void free_named(Map *named)
{
    EACH (const MapEntry, entry, named->entries) {
        Baseline *baseline = entry->record;
        ARRAY_FREE(baseline->places);
        ARRAY_FREE(baseline->steps);
    }
    map_free(named);
}

void baselines_free(Baselines *baselines)
{
    free_named(&baselines->actors);
    free_named(&baselines->queues);
    EACH (Summary *, summary, baselines->summaries)
        summary_release(*summary);
    ARRAY_FREE(baselines->summaries);
    ARRAY_FREE(baselines->slowed);
    ARRAY_FREE(baselines->read_spans);
    ARRAY_FREE(baselines->sample_spans);
    *baselines = (Baselines){0};
}
