#include "incidents/activity.h"

#include <math.h>
#include <string.h>

#include "analysis/baseline.h"

Activity activity_new(Span span, int64_t step)
{
    Activity activity = {
        .span = span, .step = step, .count = (size_t)((span.to - span.from) / step + 1)};
    for (JobCountKind kind = 0; kind < JOB_COUNTS; kind++)
        activity.counts[kind] = allocate(activity.count, sizeof(double));
    return activity;
}

Instant activity_step_start(const Activity *activity, size_t step)
{
    return MIN(activity->span.from + (int64_t)step * activity->step, activity->span.to);
}

static void add(Activity *activity, JobCountKind kind, Instant at, double jobs)
{
    if (at <= activity->span.from)
        return;
    size_t step = (size_t)((at - 1 - activity->span.from) / activity->step);
    activity->counts[kind][MIN(step, activity->count - 1)] += jobs;
}

/* Until all jobs are added, this count holds each step's change. */
static void add_overdue(Activity *activity, Instant from, Instant to, double jobs)
{
    if (from == INSTANT_NONE || to <= activity->span.from || to - activity->limit <= from)
        return;
    add(activity, JOBS_OVERDUE, MAX(from + activity->limit, activity->span.from + 1), jobs);
    add(activity, JOBS_OVERDUE, to, -jobs);
}

static Instant middle_of_bin(const Bins *bins, int index)
{
    return (bins->first + index) * MINUTE - MINUTE / 2;
}

static void add_bins(Activity *activity, JobCountKind kind, const Bins *bins, double weight)
{
    for (int i = 0; i < bins->size; i++)
        add(activity, kind, middle_of_bin(bins, i), weight * bins->counts[i]);
}

/* A digest does not say which job is which, so they are taken to leave in the order they came. */
static void add_overdue_in_order(Activity *activity, const Bins *in, const Bins *out)
{
    uint32_t entered = 0;
    uint32_t left = 0;
    for (int i = 0, k = 0; i < in->size && k < out->size;) {
        uint32_t jobs = MIN(in->counts[i] - entered, out->counts[k] - left);
        add_overdue(activity, middle_of_bin(in, i), middle_of_bin(out, k), jobs);
        entered += jobs;
        left += jobs;
        if (entered == in->counts[i]) {
            i++;
            entered = 0;
        }
        if (left == out->counts[k]) {
            k++;
            left = 0;
        }
    }
}

/* One slow job hides among the many that overtook it, but the longest time is known. */
static void add_longest(Activity *activity, const Bucket *bucket, const Bins *in, int64_t longest)
{
    Span span = {bucket->from, MIN(bucket->to, activity->span.to)};
    if (longest <= activity->limit || in->size == 0)
        return;
    Instant first = middle_of_bin(in, 0);
    if (first < span.from - activity->limit)
        add_overdue(activity, first, first + MIN(longest, span.to - first), 1);
    else
        ARRAY_PUSH(activity->slow_jobs, (SlowJob){span, longest});
}

static void add_digest(Activity *activity, const BucketEntry *digest, bool is_actor)
{
    Totals totals = {0};
    MinuteCounts counts = {0};
    Reader in = digest->entry.body;
    totals_unpack(&totals, &in, &(Measures){.waits = !is_actor, .runs = is_actor});
    minute_counts_unpack(&counts, &in, digest->entry.base);
    const Bins *minutes = counts.minutes;
    const Bins *entered = &minutes[is_actor ? JOB_EVENT_LEFT : JOB_EVENT_ARRIVED];
    add_overdue_in_order(activity, entered,
                         &minutes[is_actor ? JOB_EVENT_FINISHED : JOB_EVENT_LEFT]);
    add_longest(activity, digest->bucket, entered, is_actor ? totals.runs.max : totals.waits.max);
    add_bins(activity, JOBS_STARTED, &minutes[JOB_EVENT_LEFT], 1);
    if (is_actor) {
        add_bins(activity, JOBS_ARRIVED, &minutes[JOB_EVENT_ARRIVED], 1);
        add_bins(activity, JOBS_FINISHED, &minutes[JOB_EVENT_FINISHED], 1);
        add_bins(activity, JOBS_FAILED, &minutes[JOB_EVENT_FAILED], 1);
        add_bins(activity, JOBS_RETRIED, &minutes[JOB_EVENT_FINISHED],
                 (double)totals.retries / (double)MAX(totals_finished(&totals), 1));
        activity->has_rough_retries |= totals.retries > 0;
        add(activity, JOBS_LOST, totals.first_failed_at, totals_lost(&totals) / 2);
        add(activity, JOBS_LOST, totals.last_failed_at, totals_lost(&totals) / 2);
    } else {
        add_overdue_in_order(activity, &minutes[JOB_EVENT_DUE_EARLIER],
                             &minutes[JOB_EVENT_LEFT_EARLIER]);
    }
    minute_counts_free(&counts);
    totals_free(&totals);
}

static void add_job(Activity *activity, const Finish *job, bool is_actor)
{
    Instant events[JOB_EVENT_COUNT];
    job_events_of(job, events);
    add(activity, JOBS_STARTED, job->started_at, 1);
    if (!is_actor) {
        add_overdue(activity, events[JOB_EVENT_ARRIVED], events[JOB_EVENT_LEFT], 1);
        add_overdue(activity, events[JOB_EVENT_DUE_EARLIER], events[JOB_EVENT_LEFT_EARLIER], 1);
        return;
    }
    add_overdue(activity, job->started_at, job->at, 1);
    add(activity, JOBS_ARRIVED, events[JOB_EVENT_ARRIVED], 1);
    add(activity, JOBS_FINISHED, job->at, 1);
    add(activity, JOBS_FAILED, events[JOB_EVENT_FAILED], 1);
    add(activity, JOBS_RETRIED, job->at, job->retries);
    add(activity, JOBS_LOST, job->at,
        job->interrupted || job->outcome == OUTCOME_CRASHED || job->outcome == OUTCOME_ABANDONED);
}

void activity_count(Activity *activity, const BucketEntries *entries, bool is_actor, double limit_s)
{
    for (JobCountKind kind = 0; kind < JOB_COUNTS; kind++)
        memset(activity->counts[kind], 0, activity->count * sizeof(double));
    activity->limit =
        (int64_t)(fmin(limit_s, seconds_between(0, LONGEST_SPAN_DAYS * DAY)) * SECOND);
    activity->has_rough_retries = false;
    activity->slow_jobs.count = 0;
    EACH (const BucketEntry, each, *entries) {
        if (each->entry.is_digest)
            add_digest(activity, each, is_actor);
        for (Reader in = each->entry.body; !each->entry.is_digest && in.size > 0;) {
            Finish job = finish_unpack(&in, each->entry.base);
            add_job(activity, &job, is_actor);
        }
    }
    for (size_t i = 1; i < activity->count; i++)
        activity->counts[JOBS_OVERDUE][i] += activity->counts[JOBS_OVERDUE][i - 1];
}

void activity_free(Activity *activity)
{
    for (JobCountKind kind = 0; kind < JOB_COUNTS; kind++)
        free(activity->counts[kind]);
    ARRAY_FREE(activity->slow_jobs);
}
