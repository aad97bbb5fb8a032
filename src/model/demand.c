#include "model/demand.h"

Demand *demand_new(void)
{
    Demand *demand = allocate(1, sizeof *demand);
    atomic_init(&demand->references, 1);
    return demand;
}

Demand *demand_retain(Demand *demand)
{
    if (demand)
        atomic_fetch_add(&demand->references, 1);
    return demand;
}

static void pool_free(WorkerPool *pool)
{
    EACH (DemandQueue, queue, pool->queues)
        ARRAY_FREE(queue->kinds);
    ARRAY_FREE(pool->queues);
    ARRAY_FREE(pool->actors);
    ARRAY_FREE(pool->flows);
    ARRAY_FREE(pool->kinds);
    ARRAY_FREE(pool->jobs);
}

void demand_release(Demand *demand)
{
    if (!demand || atomic_fetch_sub(&demand->references, 1) > 1)
        return;
    EACH (WorkerPool *, pool, demand->pools)
        pool_free(*pool);
    ARRAY_FREE(demand->pools);
    map_free(&demand->places);
    arena_free(&demand->arena);
    free(demand);
}

const DemandQueue *demand_queue(const Demand *demand, const char *name)
{
    const QueuePlace *place = demand ? map_find_text(&demand->places, name) : NULL;
    return place ? &place->pool->queues.items[place->index] : NULL;
}

double pool_workers(const WorkerPool *pool, const DemandQueue *queue)
{
    double workers = 0;
    EACH (const uint32_t, kind, queue->kinds)
        workers += pool->kinds.items[*kind].count;
    return workers;
}

bool demand_job_carry_over(DemandJob *job, Instant at)
{
    if (job->due_at >= at)
        return true;
    job->run_s -= (float)seconds_between(job->due_at, at);
    job->due_at = at;
    job->is_carried_over = true;
    return job->run_s > 0;
}

const char *pool_why_unsized(const WorkerPool *pool)
{
    if (pool->lacks_jobs)
        return "not read";
    if (pool->awaits_replay)
        return "replaying";
    if (pool->is_too_large)
        return "too many jobs";
    EACH (const DemandQueue, queue, pool->queues)
        if (queue->has_unknown_runs)
            return "no run times";
    return NULL;
}

static int compare_oldest_first(const void *a, const void *b)
{
    const DemandJob *left = a;
    const DemandJob *right = b;
    if (left->due_at != right->due_at)
        return left->due_at < right->due_at ? -1 : 1;
    if (left->is_carried_over != right->is_carried_over)
        return left->is_carried_over ? -1 : 1;
    if (left->wait_s != right->wait_s)
        return left->wait_s < right->wait_s ? -1 : 1;
    /* The history has the quickest first, and that order would make the fewest late. */
    return (left->run_s < right->run_s) - (left->run_s > right->run_s);
}

void demand_jobs_sort(DemandJobs *jobs)
{
    if (jobs->count > 1)
        qsort(jobs->items, jobs->count, sizeof(DemandJob), compare_oldest_first);
}
