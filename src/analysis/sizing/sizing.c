#include "analysis/sizing/sizing.h"

#include <math.h>

#include "analysis/sizing/pools.h"
#include "analysis/sizing/rows.h"
#include "analysis/sizing/search.h"
#include "analysis/steps.h"

/* A demand is kept for this part of its window, or the second once workers or caps have changed. */
enum { KEEPS_PER_WINDOW = 60, KEEPS_PER_WINDOW_IF_CHANGED = 1200 };

#define SIZING_NEEDS                                                                               \
    (NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(FINISHED))

Demand *size_span(const DemandInput *input)
{
    Demand *demand = collect_demand(input);
    EACH (WorkerPool *, pool, demand->pools) {
        size_pool(*pool);
        size_hours(*pool, demand);
        replay_present_workers(*pool);
    }
    return demand;
}

static bool is_current(const Demand *demand, const Builder *builder, Window window)
{
    Instant from = builder->now - window_span(window);
    if (!demand || (!demand->is_whole && history_has_read(builder->history, from, INSTANT_FUTURE)))
        return false;
    bool is_same = demand->signature == pools_signature(builder->snapshot);
    return builder->now - demand->to <
           window_span(window) / (is_same ? KEEPS_PER_WINDOW : KEEPS_PER_WINDOW_IF_CHANGED);
}

static Demand *demand_of(const Builder *builder, Window window)
{
    Demand **demand = &builder->history->demands[window];
    if (is_current(*demand, builder, window))
        return *demand;
    demand_release(*demand);
    *demand = size_span(&(DemandInput){.history = builder->history,
                                       .snapshot = builder->snapshot,
                                       .policy = builder->policy,
                                       .open = builder->facts,
                                       .from = builder->now - window_span(window),
                                       .to = INSTANT_FUTURE});
    return *demand;
}

/* If only for the actors that are not busy. */
static bool has_week(const Builder *builder)
{
    Instant from = builder->now - window_span(WINDOW_7D);
    const Buckets *jobs = &builder->history->streams[STREAM_JOBS].buckets;
    EACH (const Bucket, bucket, *jobs)
        if (bucket->to > from && bucket->detail < DETAIL_SPARSE)
            return false;
    return jobs->count > 0 && jobs->items[0].from <= from;
}

static bool has_surplus(const Snapshot *snapshot)
{
    EACH_ROW (const QueueRow, queue, snapshot, TABLE_QUEUES)
        if (queue->has_surplus == FLAG_YES)
            return true;
    return false;
}

static void note_week(Builder *builder, const Demand *week)
{
    EACH (WorkerPool *const, pool, week->pools) {
        if (pool_why_unsized(*pool))
            continue;
        EACH (const DemandFlow, flow, (*pool)->flows)
            obtain_queue_notes(builder, (*pool)->queues.items[flow->queue].name)->week.jobs +=
                flow->jobs;
        EACH (const DemandQueue, queue, (*pool)->queues) {
            WeekNeed *need = &obtain_queue_notes(builder, queue->name)->week;
            need->is_known = !isnan(queue->workers_enough);
            need->workers = queue->workers_enough;
        }
    }
}

static void add_row(Builder *builder, const QueueRow *queue)
{
    Snapshot *snapshot = builder->snapshot;
    SizingRow *row = snapshot_obtain(snapshot, TABLE_SIZING, queue->row.key, &(bool){false});
    Objective objective = policy_objective(builder->policy, queue->row.key);
    const WeekNeed *week = &obtain_queue_notes(builder, queue->row.key)->week;
    row->row.queue = row->row.key;
    row->workers = queue->live_workers;
    row->overprovisioned = queue->has_surplus;
    row->terminalisations = queue->finished_work;
    row->start_within_s = objective.start_within_s;
    row->objective = objective.share;
    row->workers_for_week = week->is_known ? week->workers : NAN;
    const QueuePlace *place =
        snapshot->demand ? map_find_text(&snapshot->demand->places, row->row.key) : NULL;
    if (place)
        sizing_row_fill(row, place->pool, &place->pool->queues.items[place->index], snapshot);
}

void build_sizing(Builder *builder)
{
    if (builder->facts->is_past)
        return;
    Snapshot *snapshot = builder->snapshot;
    bool is_wanted = !builder->policy->skips_sizing;
    if (builder_has(builder, SIZING_NEEDS) && builder->history->demands) {
        if ((is_wanted || has_surplus(snapshot)) && has_week(builder))
            note_week(builder, demand_of(builder, WINDOW_7D));
        if (is_wanted)
            snapshot->demand = demand_retain(demand_of(builder, snapshot->window));
    }
    EACH_ROW (const QueueRow, queue, snapshot, TABLE_QUEUES)
        if (is_wanted && (queue->row.memberships & IN_OVERPROVISIONING || queue->running > 0))
            add_row(builder, queue);
}
