#include "analysis/sizing/search.h"

#include <math.h>
#include <string.h>

#include "analysis/sizing/dispatch.h"

double *present_workers(const WorkerPool *pool)
{
    double *workers = allocate(pool->kinds.count, sizeof *workers);
    for (size_t i = 0; i < pool->kinds.count; i++)
        workers[i] = pool->kinds.items[i].count;
    return workers;
}

void staff_queue(const DemandQueue *queue, double total, double *workers)
{
    uint32_t commonest = queue->kinds.items[0];
    EACH (const uint32_t, kind, queue->kinds)
        commonest = workers[*kind] >= workers[commonest] ? *kind : commonest;
    EACH (const uint32_t, kind, queue->kinds) {
        workers[*kind] = fmin(workers[*kind], total);
        total -= workers[*kind];
    }
    workers[commonest] += total;
}

static DispatchResult replay_with(DispatchInput input, const DemandQueue *queue, double total)
{
    double *workers = present_workers(input.pool);
    if (queue)
        staff_queue(queue, total, workers);
    input.workers = workers;
    DispatchResult result = dispatch_replay(&input);
    free(workers);
    return result;
}

static double budget_of(const DemandQueue *queue, const QueueReplay *replay)
{
    /* A share such as 0.99 is not exact in binary, and must not lose a whole job by that. */
    return floor((1 - queue->objective.share) * replay->jobs + 1e-6);
}

/* A digest loses small batches, so a size that uses a third of the budget on it may really miss. On
 * seeded days, this margin left 1 size in 150 too low, and 1 in 35 two too high. */
static bool is_close_call(const WorkerPool *pool, const DemandQueue *queue,
                          const DispatchResult *unlimited, double *most_late, double workers)
{
    for (size_t i = 0; i < pool->queues.count; i++)
        most_late[i] -= (most_late[i] - unlimited->queues[i].late) * 2 / 3;
    DispatchResult result =
        replay_with((DispatchInput){.pool = pool, .most_late = most_late}, queue, workers);
    bool is_close = result.has_too_many_late;
    dispatch_result_free(&result);
    return is_close;
}

/*
 * Workers are taken from every queue that they serve, so all of the pool must keep its objective.
 * A queue that misses it whatever these workers do may only lose one more budget.
 */
static double fewest_workers(const WorkerPool *pool, const DemandQueue *queue,
                             const DispatchResult *unlimited)
{
    double *most_late = allocate(pool->queues.count, sizeof *most_late);
    for (size_t i = 0; i < pool->queues.count; i++) {
        double late = unlimited->queues[i].late;
        double budget = budget_of(&pool->queues.items[i], &unlimited->queues[i]);
        most_late[i] = late <= budget ? budget : late + budget;
    }
    double fewest_slots = INFINITY;
    EACH (const uint32_t, kind, queue->kinds)
        fewest_slots = fmin(fewest_slots, pool->kinds.items[*kind].slots);
    double low = 0;
    double high = ceil(unlimited->most_running / fewest_slots);
    if (queue->kinds.count > 1)
        high += pool_workers(pool, queue);
    while (low < high) {
        double middle = floor((low + high) / 2);
        DispatchResult result =
            replay_with((DispatchInput){.pool = pool, .most_late = most_late}, queue, middle);
        if (result.has_too_many_late)
            low = middle + 1;
        else
            high = middle;
        dispatch_result_free(&result);
    }
    /* In a stream too busy to replay whole, every small batch is lost. */
    if (pool->has_drawn_jobs &&
        (pool->stretch_s > 0 || is_close_call(pool, queue, unlimited, most_late, high)))
        high++;
    free(most_late);
    return high;
}

static bool have_same_workers(const DemandQueue *a, const DemandQueue *b)
{
    return a->kinds.count == b->kinds.count &&
           memcmp(a->kinds.items, b->kinds.items, a->kinds.count * sizeof(uint32_t)) == 0;
}

/* Queues with the same workers have the same answer, so only the first of them is searched. */
static bool is_searched(const WorkerPool *pool, const DemandQueue *queue)
{
    for (const DemandQueue *other = pool->queues.items; other < queue; other++)
        if (have_same_workers(other, queue))
            return false;
    return true;
}

static ReplayResult result_of(QueueReplay *replay)
{
    bool all_started = (double)replay->waits.count == replay->jobs;
    return (ReplayResult){.attainment = replay->jobs > 0 ? 1 - replay->late / replay->jobs : NAN,
                          .p95_wait_s =
                              all_started ? distribution_percentile(&replay->waits, 0.95) : NAN};
}

/* Gives the fewest workers to each queue that has the same ones, or NAN where none would do. */
static double search(const WorkerPool *pool, const DemandQueue *queue, double *answers)
{
    DispatchResult unlimited = replay_with((DispatchInput){.pool = pool}, queue, INFINITY);
    double fewest = fewest_workers(pool, queue, &unlimited);
    for (size_t i = 0; i < pool->queues.count; i++) {
        const DemandQueue *other = &pool->queues.items[i];
        const QueueReplay *best = &unlimited.queues[i];
        if (have_same_workers(other, queue))
            answers[i] = best->late <= budget_of(other, best) ? fewest : NAN;
    }
    dispatch_result_free(&unlimited);
    return fewest;
}

void size_pool(WorkerPool *pool)
{
    double *answers = allocate(pool->queues.count, sizeof *answers);
    EACH (const DemandQueue, queue, pool->queues) {
        if (!is_searched(pool, queue))
            continue;
        DispatchResult result = replay_with((DispatchInput){.pool = pool, .keeps_waits = true},
                                            queue, search(pool, queue, answers));
        for (size_t i = 0; i < pool->queues.count; i++) {
            if (have_same_workers(&pool->queues.items[i], queue)) {
                pool->queues.items[i].workers_enough = answers[i];
                pool->queues.items[i].with_enough = result_of(&result.queues[i]);
            }
        }
        dispatch_result_free(&result);
    }
    free(answers);
}

void replay_present_workers(WorkerPool *pool)
{
    DispatchResult result =
        replay_with((DispatchInput){.pool = pool, .keeps_waits = true}, NULL, 0);
    for (size_t i = 0; i < pool->queues.count; i++)
        pool->queues.items[i].with_present = result_of(&result.queues[i]);
    dispatch_result_free(&result);
}

static int hour_of(Instant at)
{
    return (int)((at - instant_floor(at, DAY)) / HOUR);
}

/* One pass deals the jobs out to their hours of the day, and to those that they run on into. */
static void deal_by_hour(const WorkerPool *pool, Instant end, DemandJobs hours[HOURS_IN_DAY])
{
    EACH (const DemandJob, each, pool->jobs) {
        DemandJob job = *each;
        do
            ARRAY_PUSH(hours[hour_of(job.due_at)], job);
        while (demand_job_carry_over(&job, instant_floor(job.due_at, HOUR) + HOUR) &&
               job.due_at < end);
    }
}

static void replay_hours(WorkerPool *pool, const Demand *demand)
{
    DemandJobs hours[HOURS_IN_DAY] = {0};
    deal_by_hour(pool, demand->to, hours);
    double *answers = allocate(pool->queues.count, sizeof *answers);
    for (int hour = 0; hour < HOURS_IN_DAY; hour++) {
        WorkerPool part = *pool;
        demand_jobs_sort(&hours[hour]);
        part.jobs = hours[hour];
        EACH (const DemandQueue, queue, pool->queues)
            if (is_searched(pool, queue))
                search(&part, queue, answers);
        for (size_t i = 0; i < pool->queues.count; i++)
            pool->queues.items[i].workers_by_hour[hour] = (float)answers[i];
        ARRAY_FREE(hours[hour]);
    }
    free(answers);
}

/* Only the busiest stretch was replayed, so each hour is scaled from it by its own peak of load. */
static void scale_hours(WorkerPool *pool, const Demand *demand)
{
    double peaks[HOURS_IN_DAY] = {0};
    double highest = 0;
    int64_t step = (demand->to - demand->from) / (int64_t)demand->step_count;
    for (size_t i = 0; i < demand->step_count; i++) {
        double load = 0;
        EACH (const DemandQueue, queue, pool->queues)
            load += queue->load[i];
        Instant start = demand->from + (int64_t)i * step;
        peaks[hour_of(start)] = fmax(peaks[hour_of(start)], load);
        peaks[hour_of(start + step - 1)] = fmax(peaks[hour_of(start + step - 1)], load);
        highest = fmax(highest, load);
    }
    EACH (DemandQueue, queue, pool->queues)
        for (int hour = 0; hour < HOURS_IN_DAY; hour++)
            queue->workers_by_hour[hour] =
                (float)ceil(queue->workers_enough * peaks[hour] / highest);
}

void size_hours(WorkerPool *pool, const Demand *demand)
{
    (pool->stretch_s > 0 ? scale_hours : replay_hours)(pool, demand);
    for (Instant at = instant_floor(demand->to, HOUR) + HOUR;
         at + HOUR <= instant_floor(demand->from, HOUR) + DAY; at += HOUR)
        EACH (DemandQueue, queue, pool->queues)
            queue->workers_by_hour[hour_of(at)] = NAN;
}
