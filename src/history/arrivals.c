#include "history/arrivals.h"

#include <math.h>

/* More run times than this are drawn from so many quantiles. */
enum { MOST_QUANTILES = 512 };

static void add_job(const Finish *job, Arrivals *arrivals)
{
    Instant due_at = instant_earlier(job->scheduled_at, job->started_at);
    bool has_run = job->started_at != INSTANT_NONE;
    if (due_at == INSTANT_NONE || due_at > job->at || job->at == INSTANT_FUTURE ||
        (!has_run && !outcome_is_failure(job->outcome)))
        return;
    double run_s = has_run ? fmax(seconds_between(job->started_at, job->at), 0) : NAN;
    ARRAY_PUSH(*arrivals, (Arrival){due_at, run_s * (1 + job->retries), 1,
                                    seconds_between(due_at, has_run ? job->started_at : job->at)});
}

static double mean_minute(const Bins *bins)
{
    double sum = 0;
    double count = 0;
    for (int i = 0; i < bins->size; i++) {
        sum += (double)bins->counts[i] * (bins->first + i);
        count += bins->counts[i];
    }
    return sum / count;
}

/* A digest has run times only of successes. For the others, its minutes give the mean. */
static double mean_run_s(const Totals *totals, const MinuteCounts *minutes)
{
    if (totals->started == 0)
        return NAN;
    double run_s = distribution_mean(&totals->runs);
    if (isnan(run_s))
        run_s = fmax(mean_minute(&minutes->minutes[JOB_EVENT_FINISHED]) -
                         mean_minute(&minutes->minutes[JOB_EVENT_LEFT]),
                     0) *
                seconds_between(0, MINUTE);
    return run_s * (1 + (double)totals->retries / (double)totals->started);
}

/* The share of a digest's jobs that add_job would take. */
static double share_taken(const Totals *totals)
{
    if (totals_failures(totals) > 0)
        return 1;
    return (double)totals->started / (double)totals_finished(totals);
}

static void add_minutes(const Bins *due, double share, double run_s, Arrivals *arrivals)
{
    for (int i = 0; i < due->size; i++)
        if (due->counts[i] > 0)
            ARRAY_PUSH(*arrivals,
                       (Arrival){(due->first + i) * MINUTE - 1, run_s, due->counts[i] * share, 0});
}

/* What a minute has over both its neighbours may have been one batch, so it comes at once. */
static void draw_times(const Bins *due, double share, unsigned short seed[3], Arrivals *arrivals)
{
    double owed = 0;
    for (int i = 0; i < due->size; i++) {
        uint32_t before = i > 0 ? due->counts[i - 1] : 0;
        uint32_t after = i + 1 < due->size ? due->counts[i + 1] : 0;
        Instant at = INSTANT_NONE;
        for (uint32_t k = 0; k < due->counts[i]; k++) {
            if (k <= MAX(before, after))
                at = (due->first + i) * MINUTE - (int64_t)(erand48(seed) * (double)MINUTE);
            owed += share;
            if (owed >= 1)
                ARRAY_PUSH(*arrivals, (Arrival){at, NAN, 1, seconds_between(0, k)});
            owed -= floor(owed);
        }
    }
}

/* Each quantile is used equally often, in a random order, and the total work is kept. */
static void draw_runs(Distribution *runs, double mean_s, unsigned short seed[3], Arrivals *arrivals)
{
    double quantiles[MOST_QUANTILES];
    size_t count = MIN(arrivals->count, MOST_QUANTILES);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double fraction = count > 1 ? (double)i / (double)(count - 1) : 0.5;
        quantiles[i] = fmax(distribution_percentile(runs, fraction), 0);
        sum += quantiles[i];
    }
    for (size_t i = 0; i < arrivals->count; i++) {
        Arrival *other = &arrivals->items[(size_t)(erand48(seed) * (double)(i + 1))];
        arrivals->items[i].run_s = other->run_s;
        other->run_s = sum > 0 ? quantiles[i % count] * mean_s * (double)count / sum : mean_s;
    }
}

/* A few long jobs can make one minute's work several times the next one's, and that sets the size.
 */
static void fit_to_work(const Bins *work, double mean_s, Arrivals *arrivals)
{
    double all = 0;
    for (int i = 0; i < work->size; i++)
        all += work->counts[i];
    for (size_t first = 0, end = 0; all > 0 && first < arrivals->count; first = end) {
        int minute = minute_bin(arrivals->items[first].due_at);
        double drawn_s = 0;
        for (; end < arrivals->count && minute_bin(arrivals->items[end].due_at) == minute; end++)
            drawn_s += arrivals->items[end].run_s;
        double wanted_s = bins_count(work, minute) / all * mean_s * (double)arrivals->count;
        for (size_t i = first; i < end && drawn_s > 0; i++)
            arrivals->items[i].run_s *= wanted_s / drawn_s;
    }
}

static void add_digest(const Entry *entry, ArrivalDetail detail, Arrivals *arrivals)
{
    Totals totals = {0};
    MinuteCounts minutes = {0};
    Reader in = entry->body;
    totals_unpack(&totals, &in, &(Measures){.runs = true, .exact_limit = LIVE_EXACT_SAMPLES});
    minute_counts_unpack(&minutes, &in, entry->base);
    const Bins *due = &minutes.minutes[JOB_EVENT_ARRIVED];
    double run_s = mean_run_s(&totals, &minutes);
    if (detail == ARRIVALS_BY_MINUTE) {
        add_minutes(due, share_taken(&totals), run_s, arrivals);
    } else {
        uint64_t hash = hash_bytes((uint64_t)entry->base, &totals.runs.sum, sizeof totals.runs.sum);
        unsigned short seed[3] = {(uint16_t)hash, (uint16_t)(hash >> 16), (uint16_t)(hash >> 32)};
        draw_times(due, share_taken(&totals), seed, arrivals);
        draw_runs(&totals.runs, run_s, seed, arrivals);
        fit_to_work(&minutes.work, run_s, arrivals);
    }
    totals_free(&totals);
    minute_counts_free(&minutes);
}

void entry_arrivals(const Entry *entry, Instant from, Instant to, ArrivalDetail detail,
                    Arrivals *arrivals)
{
    arrivals->count = 0;
    if (entry->is_digest) {
        add_digest(entry, detail, arrivals);
        return;
    }
    for (Reader in = entry->body; in.size > 0;) {
        Finish job = finish_unpack(&in, entry->base);
        if (job.at >= from && job.at < to)
            add_job(&job, arrivals);
    }
}
