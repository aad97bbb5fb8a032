/* How fast each workload's jobs arrive. A single bulk is no rate, but batches that keep coming are.
 */
#include "analysis/forecast/workload.h"

#include <math.h>

/* Chance puts a step this many standard deviations over its level less than once in 10,000. */
#define BULK_DEVIATIONS 4.5

enum {
    NEIGHBOURS = 7,        /* steps around one, so a bulk may take three of them to enqueue */
    FEWEST_BATCHES = 3,    /* it takes two gaps to show that they recur */
    FEW_ARRIVALS = 10,     /* fewer give a rate to no better than a third */
    MISSED_DEPARTURES = 5, /* chance leaves out so many in a row once in 150 times */
};

/* The rank-th lowest of the steps around one. */
static double level_around(const Counts *counts, size_t step, size_t rank)
{
    const double *around =
        counts->counts + MIN(step - MIN(step, NEIGHBOURS / 2), counts->steps - NEIGHBOURS);
    double level = 0;
    for (size_t i = 0; i < NEIGHBOURS; i++) {
        size_t lower = 0;
        for (size_t k = 0; k < NEIGHBOURS; k++)
            lower += around[k] < around[i];
        if (lower <= rank)
            level = fmax(level, around[i]);
    }
    return level;
}

typedef struct {
    Counts steady; /* the steps that have no bulk */
    Counts bulks;  /* each whole in its newest step */
} Arrivals;

/* By the minute, batches can fill most steps, so there the level is the second lowest. */
static Arrivals separate_bulks(const Counts *counts)
{
    size_t rank = counts->step_s < 60 ? NEIGHBOURS / 2 : 1;
    Arrivals parts = {{.step_s = counts->step_s},
                      {.steps = counts->steps, .step_s = counts->step_s}};
    /* Among sparse events the median is 0, and a pair of them is still no bulk. */
    double sparse_level = 0;
    for (size_t i = 0; i < counts->steps; i++)
        sparse_level += fmin(counts->counts[i], 2) / (double)counts->steps;
    for (size_t i = 0, newest = 0; i < counts->steps; i++) {
        double count = counts->counts[i];
        double level = count > 2 ? fmax(level_around(counts, i, rank), sparse_level) : count;
        if (count > level + BULK_DEVIATIONS * sqrt(level) + 2) {
            parts.bulks.counts[newest] += count - level;
        } else {
            parts.steady.counts[parts.steady.steps++] = count;
            newest = i + 1;
        }
    }
    return parts;
}

typedef struct {
    double per_s;
    double error;
    double next_s;
} Batches;

/* Zeroed unless they recur, and have not missed two turns. */
static Batches batches_of(const Counts *bulks)
{
    double count = 0;
    double largest = 0;
    double newest = NAN;
    double oldest = NAN;
    for (size_t i = 0; i < bulks->steps; i++) {
        if (bulks->counts[i] == 0)
            continue;
        count++;
        largest = fmax(largest, bulks->counts[i]);
        oldest = (double)i * bulks->step_s;
        newest = fmin(newest, oldest);
    }
    double gap_s = (oldest - newest) / (count - 1);
    if (count < FEWEST_BATCHES || newest > 2 * gap_s)
        return (Batches){0};
    /* There is one more batch than gaps. The largest is left out, as it may be a single bulk. */
    double per_s = (counts_sum(bulks, bulks->steps) - largest) / (oldest - newest);
    return (Batches){per_s, per_s * bulks->step_s / (oldest - newest),
                     fmax(gap_s - newest - bulks->step_s / 2, 0)};
}

static void set_batches(ActorLoadRow *row, Batches batches, double share)
{
    double added_per_s = batches.per_s * share - row->batches_per_s;
    if (!(added_per_s > 0))
        return;
    row->arrivals_per_s += added_per_s;
    row->arrivals_error = hypot(row->arrivals_error, batches.error * share);
    row->batches_per_s += added_per_s;
    row->next_batch_s = batches.next_s;
}

static Arrivals arrivals_of_hour(const ForecastInput *input, const char *queue,
                                 const ActorLoadRow *load)
{
    Counts counts = counts_of_hour(input, queue, load, CURVE_ARRIVALS);
    return separate_bulks(&counts);
}

/* A few arrivals give no rate, so it comes from the last hour, if the few agree with that. */
static Rate widen_basis(const ForecastInput *input, const ActorLoadRow *row, Rate recent)
{
    Counts steady = arrivals_of_hour(input, row->row.queue, row).steady;
    Rate hour = present_rate(&steady);
    double expected = hour.per_s * recent.basis_s;
    return fabs(recent.count - expected) <= 2 * sqrt(expected) + 1 ? hour : recent;
}

/* A failover stops arrivals too, which says nothing of the producers. After a minute, the rules
 * about stuck jobs lead. */
static size_t steps_of_pause(const ForecastInput *input, const Workload *workload)
{
    Instant active_at = input->now - RECENT_SPAN;
    EACH (const JobTimes, span, workload->spans)
        active_at =
            MAX(active_at, span->ended_at == INSTANT_FUTURE ? span->claimed_at : span->ended_at);
    int64_t pause = input->now - active_at;
    bool has_work = workload->row->backlog + workload->row->running > 0;
    bool is_telling = (int64_t)workload->spans.count * pause >= MISSED_DEPARTURES * RECENT_SPAN;
    return has_work && is_telling && pause >= SECOND && pause <= MINUTE
               ? (size_t)((pause + FINE_STEP - 1) / FINE_STEP)
               : 0;
}

/* Returns its bulks, unless they are batches of its own. */
static Counts measure_workload(const ForecastInput *input, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    workload->paused_steps = steps_of_pause(input, workload);
    counts_drop_newest(&workload->arrivals, workload->paused_steps);
    Arrivals parts = separate_bulks(&workload->arrivals);
    Rate rate = present_rate(&parts.steady);
    bool has_one_level = rate.basis_s == (double)parts.steady.steps * parts.steady.step_s;
    if (rate.count < FEW_ARRIVALS && has_one_level)
        rate = widen_basis(input, row, rate);
    row->arrivals_per_s = rate.per_s;
    row->arrivals_error = rate.error;
    row->batches_per_s = 0;
    workload->basis_s = rate.basis_s;
    set_batches(row, batches_of(&parts.bulks), 1);
    return row->batches_per_s > 0 ? (Counts){0} : parts.bulks;
}

/* Each workload gets the share of the queue's batches that it had of their jobs. */
static void share_batches(const QueueLoad *queue, Batches batches, const double *jobs)
{
    double total = 0;
    for (size_t i = 0; i < queue->workloads.count; i++)
        total += jobs[i];
    for (size_t i = 0; i < queue->workloads.count; i++)
        set_batches(queue->workloads.items[i]->row, batches, jobs[i] / total);
}

/* Batches may come from several actors in turn, or minutes apart, so the queue's are sought too. */
void measure_arrivals(const ForecastInput *input, QueueLoad *queue)
{
    double *jobs = allocate(queue->workloads.count, sizeof *jobs);
    Counts all_bulks = counts_of_recent_span();
    for (size_t i = 0; i < queue->workloads.count; i++) {
        Counts bulks = measure_workload(input, queue->workloads.items[i]);
        jobs[i] = counts_sum(&bulks, bulks.steps);
        for (size_t step = 0; step < bulks.steps; step++)
            all_bulks.counts[step] += bulks.counts[step];
    }
    Batches batches = batches_of(&all_bulks);
    if (batches.per_s == 0) {
        all_bulks = arrivals_of_hour(input, queue->row->row.key, NULL).bulks;
        batches = batches_of(&all_bulks);
        for (size_t i = 0; batches.per_s > 0 && i < queue->workloads.count; i++) {
            Counts bulks =
                arrivals_of_hour(input, queue->row->row.key, queue->workloads.items[i]->row).bulks;
            jobs[i] = counts_sum(&bulks, bulks.steps);
        }
    }
    share_batches(queue, batches, jobs);
    free(jobs);
}
