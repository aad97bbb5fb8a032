#include "incidents/queue_review.h"

#include <math.h>
#include <string.h>

#include "analysis/objectives.h"
#include "analysis/sizing/sizing.h"

/* The present's row has the jobs that are due or running, beside those that finished in its window.
 */
static void add_open_jobs(LateCounts *counts, const History *history, const Snapshot *present,
                          const Policy *policy)
{
    LateCounts finished = count_late_finished(
        history, policy, present->taken_at - window_span(present->window), INSTANT_FUTURE);
    EACH_ROW (const ObjectiveRow, row, present, TABLE_OBJECTIVES) {
        const Lateness *found = map_find_text(&finished.by_queue, row->row.queue);
        Lateness counted = found ? *found : (Lateness){0};
        if (!(row->jobs > counted.jobs))
            continue;
        Lateness *sum = map_obtain_text(&counts->by_queue, row->row.queue, sizeof *sum);
        sum->jobs += row->jobs - counted.jobs;
        sum->late += CLAMP(row->late - counted.late, 0, row->jobs - counted.jobs);
    }
    map_free(&finished.by_queue);
}

static void add_sizing(QueueReview *queue, const Demand *demand)
{
    const QueuePlace *place = map_find_text(&demand->places, queue->name);
    queue->workers = queue->workers_enough = queue->attainment_with_enough = NAN;
    if (!place)
        return;
    const DemandQueue *sized = &place->pool->queues.items[place->index];
    queue->workers = pool_workers(place->pool, sized);
    queue->why_unsized = pool_why_unsized(place->pool);
    if (queue->why_unsized)
        return;
    queue->workers_enough = sized->workers_enough;
    queue->attainment_with_enough = sized->with_enough.attainment;
    queue->why_unsized = isnan(sized->workers_enough) ? "capped" : NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const QueueReview *)a)->name, ((const QueueReview *)b)->name);
}

void review_queues(Review *review, const History *history, const Snapshot *present,
                   const Policy *policy, Arena *arena)
{
    bool ends_now = review->span.to >= present->taken_at;
    Span span = {review->span.from, ends_now ? INSTANT_FUTURE : review->span.to};
    LateCounts counts = count_late_finished(history, policy, span.from, span.to);
    if (ends_now)
        add_open_jobs(&counts, history, present, policy);
    Demand *demand = size_span(&(DemandInput){.history = history,
                                              .snapshot = present,
                                              .policy = policy,
                                              .from = span.from,
                                              .to = span.to});
    size_t count = counts.by_queue.entries.count;
    QueueReview *queues = arena_allocate(arena, (count + 1) * sizeof *queues);
    for (size_t i = 0; i < count; i++) {
        const MapEntry *entry = &counts.by_queue.entries.items[i];
        const Lateness *lateness = entry->record;
        queues[i] = (QueueReview){.name = arena_string(arena, entry->key),
                                  .objective = policy_objective(policy, entry->key),
                                  .jobs = lateness->jobs,
                                  .late = lateness->late};
        add_sizing(&queues[i], demand);
    }
    qsort(queues, count, sizeof *queues, compare_names);
    review->queues.items = queues;
    review->queues.count = count;
    demand_release(demand);
    map_free(&counts.by_queue);
}
