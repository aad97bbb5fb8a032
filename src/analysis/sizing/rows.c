#include "analysis/sizing/rows.h"

#include <math.h>
#include <string.h>

#include "base/format.h"

enum { NAMED_QUEUES = 3 };

static const char *advice_for(const SizingRow *row, Arena *arena)
{
    if (isnan(row->workers_enough))
        return "a cap holds its jobs back, so no number of workers meets the objective";
    double need = fmax(fmax(row->workers_enough, row->workers_for_week), 1);
    const char *span = row->workers_for_week >= row->workers_enough ? "past week" : "window";
    if (row->workers == 0 && row->workers_enough == 0)
        return NULL;
    if (need > row->workers)
        return arena_printf(arena, "add %s: the %s needed %s",
                            format_quantity(need - row->workers, "worker").text, span,
                            format_count(need).text);
    if (need == row->workers)
        return arena_printf(arena, "keep %s", format_quantity(need, "worker").text);
    if (isnan(row->workers_for_week))
        return "its workers are enough; see what the 7d window needed before removing any";
    return arena_printf(arena, "%s could go: %s would have carried the %s",
                        format_quantity(row->workers - need, "worker").text,
                        format_count(need).text, span);
}

static void name_neighbours(Buffer *out, const WorkerPool *pool, const DemandQueue *queue)
{
    size_t named = 0;
    for (size_t i = 0; i < pool->queues.count && named < NAMED_QUEUES; i++)
        if (&pool->queues.items[i] != queue)
            buffer_printf(out, "%s%s", named++ ? ", " : "it shares workers with ",
                          pool->queues.items[i].name);
    if (pool->queues.count > named + 1)
        buffer_printf(out, " and %zu more", pool->queues.count - named - 1);
}

static const char *caveat_for(const WorkerPool *pool, const DemandQueue *queue, Snapshot *snapshot)
{
    Buffer text = {0};
    name_neighbours(&text, pool, queue);
    const CapacityRow *capacity = snapshot_find(snapshot, TABLE_CAPACITY, queue->name);
    if (capacity && capacity->slots_are_assumed == FLAG_YES)
        buffer_join(&text, "; ", "its workers' slots are assumed, and worker_slots sets them");
    Instant first_job_at = snapshot_fleet(snapshot)->history_starts_at;
    if (first_job_at != INSTANT_NONE) {
        buffer_join(&text, "; ", "the ledger's finished jobs go back only ");
        buffer_add(&text, format_duration(seconds_between(first_job_at, snapshot->taken_at)).text);
    }
    if (pool->stretch_s > 0)
        buffer_join(&text, "; ",
                    label_printf("only its busiest %s is replayed",
                                 format_rough_duration(pool->stretch_s).text)
                        .text);
    const char *caveat = arena_string(&snapshot->arena, text.bytes);
    buffer_free(&text);
    return caveat;
}

static Trend keep_trend(const float *values, size_t count, Arena *arena)
{
    size_t size = count * sizeof *values;
    return (Trend){memcpy(arena_allocate(arena, size), values, size), count};
}

void sizing_row_fill(SizingRow *row, const WorkerPool *pool, const DemandQueue *queue,
                     Snapshot *snapshot)
{
    size_t steps = snapshot->demand->step_count;
    row->load = 0;
    for (size_t step = 0; step < steps; step++)
        row->load += queue->load[step] / (double)steps;
    row->load_trend = keep_trend(queue->load, steps, &snapshot->arena);
    row->slots_per_worker = pool->kinds.items[queue->kinds.items[0]].slots;
    row->no_size_reason = pool_why_unsized(pool);
    if (row->no_size_reason)
        return;
    row->attainment_with_workers = queue->with_present.attainment;
    row->p95_wait_with_workers_s = queue->with_present.p95_wait_s;
    row->workers_enough = queue->workers_enough;
    row->no_size_reason = isnan(queue->workers_enough) ? "capped" : NULL;
    row->attainment = queue->with_enough.attainment;
    row->p95_wait_s = queue->with_enough.p95_wait_s;
    row->workers_by_hour = keep_trend(queue->workers_by_hour, HOURS_IN_DAY, &snapshot->arena);
    row->advice = advice_for(row, &snapshot->arena);
    row->caveat = caveat_for(pool, queue, snapshot);
}
