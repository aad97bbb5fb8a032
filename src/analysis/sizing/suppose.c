/* The sizing under changes that were not made. It replays the snapshot's demand again. */
#include <math.h>
#include <string.h>

#include "analysis/sizing/rows.h"
#include "analysis/sizing/search.h"
#include "analysis/sizing/sizing.h"
#include "analysis/what_if.h"
#include "base/text.h"

/* A search for the fewest workers takes about so many. */
enum { SEARCH_REPLAYS = 10 };

/* A pool under the changes. Its lists are in the arena, but for jobs that have been scaled. */
typedef struct {
    WorkerPool pool;
    double *factors; /* of each queue's arrivals */
    bool changes_need;
    Buffer text;
    Arena arena;
} Supposed;

static void *copy_items(Arena *arena, const void *items, size_t size)
{
    return size > 0 ? memcpy(arena_allocate(arena, size), items, size) : NULL;
}

#define COPY_ITEMS(arena, array)                                                                   \
    ((array).items = copy_items((arena), (array).items, (array).count * sizeof *(array).items))

static void suppose_workers(WorkerPool *pool, const DemandQueue *queue, double total)
{
    double *workers = present_workers(pool);
    staff_queue(queue, total, workers);
    for (size_t i = 0; i < pool->kinds.count; i++)
        pool->kinds.items[i].count = workers[i];
    free(workers);
}

/* Returns whether it concerns the pool. */
static bool suppose(Supposed *supposed, const WhatIf *what_if)
{
    WorkerPool *pool = &supposed->pool;
    EACH (DemandActor, actor, pool->actors) {
        if (what_if->change == CHANGE_CAP && text_equal(actor->name, what_if->subject)) {
            actor->cap = what_if->to;
            return true;
        }
    }
    EACH (DemandQueue, queue, pool->queues) {
        if (what_if->change == CHANGE_CAP || !text_equal(queue->name, what_if->subject))
            continue;
        if (what_if->change == CHANGE_WORKERS)
            suppose_workers(pool, queue, what_if->to);
        else if (what_if->change == CHANGE_QUEUE_CAP)
            queue->cap = what_if->to;
        else
            supposed->factors[queue - pool->queues.items] = what_if->to;
        return true;
    }
    return false;
}

/* Each job comes that many times, so that bursts grow as much as the mean does. */
static DemandJobs scale_arrivals(Supposed *supposed, size_t most_jobs)
{
    WorkerPool *pool = &supposed->pool;
    double *owed = allocate(pool->flows.count, sizeof *owed);
    DemandJobs scaled = {0};
    EACH (const DemandJob, job, pool->jobs) {
        owed[job->flow] += supposed->factors[pool->flows.items[job->flow].queue];
        for (int64_t copies = llround(owed[job->flow]); copies > 0 && scaled.count < most_jobs;
             copies--)
            ARRAY_PUSH(scaled, *job);
        owed[job->flow] -= round(owed[job->flow]);
    }
    free(owed);
    pool->is_too_large |= scaled.count == most_jobs;
    for (size_t i = 0; i < pool->queues.count; i++)
        for (size_t step = 0; step < LOAD_STEPS; step++)
            pool->queues.items[i].load[step] *= (float)supposed->factors[i];
    return scaled;
}

static void replace_row(Snapshot *snapshot, const Supposed *supposed, const DemandQueue *queue)
{
    SizingRow *row = snapshot_find(snapshot, TABLE_SIZING, queue->name);
    if (!row)
        return;
    row->workers = pool_workers(&supposed->pool, queue);
    row->what_if = arena_string(&snapshot->arena, supposed->text.bytes);
    row->attainment_with_workers = row->p95_wait_with_workers_s = NAN;
    row->workers_enough = row->attainment = row->p95_wait_s = NAN;
    sizing_row_fill(row, &supposed->pool, queue, snapshot);
    row->advice = NULL;
    if (supposed->changes_need) {
        row->workers_by_hour = (Trend){0};
        row->workers_for_week = snapshot->window == WINDOW_7D ? row->workers_enough : NAN;
    }
}

static void replay(Supposed *supposed, size_t most_jobs)
{
    WorkerPool *pool = &supposed->pool;
    DemandJobs scaled = {0};
    if (supposed->changes_need)
        pool->jobs = scaled = scale_arrivals(supposed, most_jobs);
    if (supposed->changes_need && !pool->is_too_large)
        size_pool(pool);
    if (!pool->is_too_large)
        replay_present_workers(pool);
    ARRAY_FREE(scaled);
}

static void suppose_in_pool(Snapshot *snapshot, const WorkerPool *real, const WhatIfs *what_ifs,
                            bool replays)
{
    Supposed supposed = {.pool = *real};
    supposed.pool.awaits_replay = !replays;
    COPY_ITEMS(&supposed.arena, supposed.pool.queues);
    COPY_ITEMS(&supposed.arena, supposed.pool.actors);
    COPY_ITEMS(&supposed.arena, supposed.pool.kinds);
    supposed.factors = arena_allocate(&supposed.arena, real->queues.count * sizeof(double));
    for (size_t i = 0; i < real->queues.count; i++)
        supposed.factors[i] = 1;
    EACH (const WhatIf, what_if, *what_ifs) {
        if (!suppose(&supposed, what_if))
            continue;
        what_if_describe(&supposed.text, what_if);
        supposed.changes_need |= what_if->change != CHANGE_WORKERS;
    }
    if (supposed.text.size > 0 && replays)
        replay(&supposed, snapshot->demand->most_jobs * MOST_EXCESS);
    for (size_t i = 0; supposed.text.size > 0 && i < real->queues.count; i++)
        replace_row(snapshot, &supposed, &supposed.pool.queues.items[i]);
    buffer_free(&supposed.text);
    arena_free(&supposed.arena);
}

static Snapshot *suppose_all(Snapshot *snapshot, const WhatIfs *what_ifs, bool replays)
{
    if (!snapshot->demand || what_ifs->count == 0)
        return snapshot_retain(snapshot);
    Snapshot *supposed = snapshot_without(snapshot, TABLE_SIZING);
    supposed->tables[TABLE_SIZING].omitted = snapshot->tables[TABLE_SIZING].omitted;
    EACH_ROW (const SizingRow, present, snapshot, TABLE_SIZING) {
        SizingRow *row = snapshot_obtain(supposed, TABLE_SIZING, present->row.key, &(bool){false});
        const char *key = row->row.key;
        *row = *present;
        row->row.key = key;
    }
    EACH (WorkerPool *const, pool, snapshot->demand->pools)
        suppose_in_pool(supposed, *pool, what_ifs, replays);
    return supposed;
}

Snapshot *sizing_suppose(Snapshot *snapshot, const WhatIfs *what_ifs)
{
    return suppose_all(snapshot, what_ifs, true);
}

Snapshot *sizing_announce(Snapshot *snapshot, const WhatIfs *what_ifs)
{
    return suppose_all(snapshot, what_ifs, false);
}

double sizing_replayed_jobs(const Snapshot *snapshot, const WhatIfs *what_ifs)
{
    double replays = 0;
    EACH (const WhatIf, what_if, *what_ifs) {
        double factor = what_if->change == CHANGE_ARRIVALS ? fmax(what_if->to, 1) : 1;
        replays = fmax(replays, what_if->change == CHANGE_WORKERS ? 1 : SEARCH_REPLAYS * factor);
    }
    double jobs = 0;
    for (size_t i = 0; snapshot->demand && i < snapshot->demand->pools.count; i++)
        jobs += (double)snapshot->demand->pools.items[i]->jobs.count;
    return jobs * replays;
}
