/* How fast each workload's jobs leave, how long they run, and how many slots they take. */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "analysis/buffer_time.h"

/* Full workers end jobs far more regularly than chance would. */
#define LEAST_DISPERSION 0.25
/* Fewer new workers than this share change the pace by less than it may be off anyway. */
#define NEWCOMER_SHARE 0.2
/* How far a pace that is inferred from a run time may be off, as a share of it. */
#define INFERRED_ERROR 0.2
/* The ledger records durations in milliseconds. */
#define SHORTEST_RUN_S 0.001
/* A job that has run this many times the usual is not about to end. */
#define OVERDUE_RUNS 3

enum { FEW_DEPARTURES = 4, RUNS_TO_MEASURE = 3 };

static bool has_left(const JobTimes *span, Instant from)
{
    return span->is_try && span->ended_at != INSTANT_FUTURE && span->ended_at >= from;
}

static Counts count_departures(const ForecastInput *input, const Workload *workload, Instant from)
{
    Counts counts = counts_of_recent_span();
    counts.steps = (size_t)CLAMP((input->now - from) / FINE_STEP, 0, FINE_STEPS);
    EACH (const JobTimes, span, workload->spans)
        if (has_left(span, from))
            counts_add(&counts, seconds_between(span->ended_at, input->now), 1);
    return counts;
}

/* The attempts that have ended since an instant. */
typedef struct {
    double seconds;
    double count;
    double succeeded;
    double run_s;
    double busy_s; /* with the jobs that still run */
    double per_s;  /* the slope of a line through the running total, which waves do not throw off */
} Departures;

static Departures departures_since(const ForecastInput *input, const Workload *workload,
                                   Instant from)
{
    Departures left = {.seconds = seconds_between(from, input->now)};
    EACH (const JobTimes, span, workload->spans) {
        Instant end = MIN(span->ended_at, input->now);
        left.busy_s += fmax(seconds_between(MAX(span->began_at, from), end), 0);
        if (!has_left(span, from))
            continue;
        double place = seconds_between(from, end) / left.seconds;
        left.count++;
        left.succeeded += span->succeeded;
        left.run_s += seconds_between(span->began_at, end);
        left.per_s += 6 * place * (1 - place) / left.seconds;
    }
    return left;
}

/* It is a mean, since work is a count times a mean, and a median would leave out the long jobs. */
static void set_run_time(const ForecastInput *input, Workload *workload, Departures left)
{
    workload->success_share = left.count > 0 ? left.succeeded / left.count : 1;
    if (left.count < FEW_DEPARTURES)
        left = departures_since(input, workload, input->now - RECENT_SPAN);
    double run_s = ratio_of(left.run_s, left.count);
    /* Of long jobs, the first few to end are the quick ones. */
    if (left.count < FEW_DEPARTURES)
        run_s = fmax(run_s, usual_mean_run_s(workload->actor, workload->baseline));
    workload->row->run_time_s = run_s < SHORTEST_RUN_S ? SHORTEST_RUN_S : run_s;
    workload->row->slot_time_s = workload->row->run_time_s;
}

/* To compare with the usual median. A heavy tail would make a mean look slower. */
static double median_run_s(const Workload *workload, Instant from)
{
    Distribution runs = {0};
    EACH (const JobTimes, span, workload->spans)
        if (has_left(span, from) && span->succeeded)
            distribution_add(&runs, span->ended_at - span->began_at, LIVE_EXACT_SAMPLES);
    double median_s = runs.count >= FEW_DEPARTURES ? distribution_percentile(&runs, 0.5) : NAN;
    distribution_free(&runs);
    return median_s;
}

/* The jobs that are in a slot now, and when the first and the last of them should end. */
typedef struct {
    double count;
    double overdue;
    double first_free_s;
    double last_free_s;
} RunningJobs;

/* Where a few jobs always take far longer than the rest, those are what fills the slots. In a pause
 * all jobs are late, and none is stuck yet. */
static double overdue_after_s(const Workload *workload)
{
    if (workload->paused_steps > 0)
        return INFINITY;
    double longest_s = workload->baseline->longest_run_s;
    double usual_s = OVERDUE_RUNS * workload->row->run_time_s;
    /* Not fmax: with no usual run time, no job is overdue. */
    return (longest_s > usual_s ? longest_s : usual_s) + CLAIM_WITHIN_S;
}

static RunningJobs measure_running(const ForecastInput *input, Workload *workload)
{
    double run_s = workload->row->run_time_s;
    double overdue_s = overdue_after_s(workload);
    RunningJobs jobs = {.first_free_s = NAN, .last_free_s = NAN};
    EACH (const JobTimes, span, workload->spans) {
        if (span->ended_at != INSTANT_FUTURE || span->began_at == INSTANT_FUTURE)
            continue;
        WorkerLoad *worker = map_find(&input->worker_loads, &span->worker, sizeof span->worker);
        double age_s = seconds_between(span->began_at, input->now);
        /* The longer a job has overrun, the longer it is likely to go on. */
        double left_s = isnan(run_s) ? age_s : fabs(run_s - age_s);
        jobs.count++;
        jobs.overdue += age_s > overdue_s;
        jobs.first_free_s = fmin(jobs.first_free_s, left_s);
        jobs.last_free_s = fmax(jobs.last_free_s, left_s);
        workload->overdue += worker && age_s > overdue_s;
        workload->long_jobs += left_s > SHUTDOWN_GRACE_S;
        workload->long_jobs_s += left_s > SHUTDOWN_GRACE_S ? left_s : 0;
        if (worker)
            worker->has_long_job |= !(run_s <= SHUTDOWN_GRACE_S) || age_s > SHUTDOWN_GRACE_S;
    }
    return jobs;
}

/* Too few have left to count on, so it is the jobs in their slots over the time that one takes. */
static void infer_pace(Workload *workload, RunningJobs jobs)
{
    ActorLoadRow *row = workload->row;
    double moving = jobs.count - jobs.overdue;
    workload->pace_is_inferred = true;
    workload->slots_in_use = jobs.count;
    /* Between two polls nothing may be running. */
    workload->pace_per_s = jobs.count == 0 ? row->departures_per_s : 0;
    if (moving == 0)
        return;
    workload->pace_per_s = moving / row->slot_time_s;
    row->slot_time_s *= jobs.count / moving;
    if (row->run_time_s > SHUTDOWN_GRACE_S) {
        row->first_free_s = jobs.first_free_s;
        row->last_free_s = jobs.last_free_s;
    }
}

/* When its newest workers came, if they are enough to have changed the pace. */
static Instant workers_changed_at(const QueueLoad *queue)
{
    size_t newcomers = (size_t)ceil(NEWCOMER_SHARE * (double)queue->workers.count);
    if (newcomers == 0)
        return INSTANT_NONE;
    return queue->workers.items[queue->workers.count - newcomers]->fact->started_at;
}

/* The time until the first departure only filled the slots. */
static Instant first_departure(const ForecastInput *input, const Workload *workload, Instant since)
{
    since = MAX(since, input->now - RECENT_SPAN);
    Instant first = input->now - 1;
    EACH (const JobTimes, span, workload->spans)
        if (has_left(span, since))
            first = MIN(first, span->ended_at);
    return first;
}

/* While jobs wait, departures are the capacity: those under the present workers and cap. */
static void measure_under_backlog(const ForecastInput *input, const QueueLoad *queue,
                                  Workload *workload)
{
    ActorLoadRow *row = workload->row;
    Instant changed_at = instant_later(workers_changed_at(queue), workload->near_cap_since);
    if (seconds_between(row->backlog_since, changed_at) > CLAIM_WITHIN_S)
        workload->changed_at = changed_at;
    Instant since = instant_later(row->backlog_since, changed_at);
    Instant from = first_departure(input, workload, since);
    Counts counts = count_departures(input, workload, from);
    /* A pause is no new level: the few jobs at its edge would give a rate that is far too low. */
    counts_drop_newest(&counts, workload->paused_steps);
    size_t steps = steps_at_present_level(&counts, LEAST_DISPERSION);
    if (steps < counts.steps)
        from = input->now - (int64_t)(steps + workload->paused_steps) * FINE_STEP;
    Departures left = departures_since(input, workload, from);
    set_run_time(input, workload, left);
    row->median_run_s =
        median_run_s(workload, left.succeeded < FEW_DEPARTURES ? INSTANT_PAST : from);
    RunningJobs jobs = measure_running(input, workload);
    if (left.count < FEW_DEPARTURES || left.per_s <= 0 ||
        left.seconds < fmax(RUNS_TO_MEASURE * row->run_time_s, CLAIM_WITHIN_S)) {
        left = departures_since(
            input, workload, CLAMP(row->backlog_since, input->now - RECENT_SPAN, input->now - 1));
        row->departures_per_s = left.count / fmax(left.seconds, POLL_S);
        infer_pace(workload, jobs);
        row->is_supposed = flag_of(workload->changed_at > input->now - RECENT_SPAN);
        return;
    }
    workload->basis_s = left.seconds;
    workload->slots_in_use = left.busy_s / left.seconds;
    workload->pace_per_s = row->departures_per_s = left.per_s;
    row->slot_time_s = fmax(workload->slots_in_use / left.per_s, SHORTEST_RUN_S);
    row->pace_error = sqrt(fmin(counts_dispersion(&counts, steps), 1) / left.count);
}

static void measure_without_backlog(const ForecastInput *input, Workload *workload)
{
    Counts counts = count_departures(input, workload, input->now - RECENT_SPAN);
    Rate rate = present_rate(&counts);
    workload->pace_per_s = workload->row->departures_per_s = rate.per_s;
    set_run_time(input, workload,
                 departures_since(input, workload, input->now - (Instant)rate.basis_s * SECOND));
    measure_running(input, workload);
    workload->slots_in_use = fmax(rate.per_s * workload->row->run_time_s, workload->long_jobs);
}

void measure_departures(const ForecastInput *input, QueueLoad *queue)
{
    EACH (Workload *const, workload, queue->workloads) {
        (*workload)->row->pace_error = INFERRED_ERROR;
        if ((*workload)->is_backlogged)
            measure_under_backlog(input, queue, *workload);
        else
            measure_without_backlog(input, *workload);
    }
}
