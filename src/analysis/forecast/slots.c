/*
 * How many jobs each worker runs at once. TaskQ 0.2.2 does not record it, and holds twice as many
 * as running, so there it is inferred, and so is the moment at which each job really began.
 */
#include "analysis/forecast/workload.h"

#include <math.h>

static int compare_claims(const void *a, const void *b)
{
    Instant left = (*(Span *const *)a)->claimed_at;
    Instant right = (*(Span *const *)b)->claimed_at;
    return (left > right) - (left < right);
}

static int compare_ends(const void *a, const void *b)
{
    Instant left = (*(Span *const *)a)->ended_at;
    Instant right = (*(Span *const *)b)->ended_at;
    return (left > right) - (left < right);
}

/* The buffer is first in, first out: with k slots, the nth job begins when the (n-k)th ends. */
static void take_out_buffer_time(WorkerLoad *worker_load)
{
    size_t count = worker_load->spans.count;
    size_t slots = (size_t)fmin(worker_load->slots, (double)count);
    Span **by_end = allocate(count, sizeof(Span *));
    for (size_t i = 0; i < count; i++)
        by_end[i] = worker_load->spans.items[i];
    qsort(by_end, count, sizeof(Span *), compare_ends);
    qsort(worker_load->spans.items, count, sizeof(Span *), compare_claims);
    for (size_t i = slots; i < count; i++) {
        Span *span = worker_load->spans.items[i];
        span->began_at = CLAMP(by_end[i - slots]->ended_at, span->claimed_at, span->ended_at);
    }
    free(by_end);
}

static bool serves_a_crowd(const ForecastInput *input, const WorkerFact *worker)
{
    for (size_t i = 0; i < worker->queues.count; i++) {
        const QueueLoad *queue = map_find_text(&input->queues, worker->queues.items[i]);
        if (queue && queue->is_crowded)
            return true;
    }
    return false;
}

static double held_now(const WorkerLoad *worker_load)
{
    double held = 0;
    EACH (Span *const, span, worker_load->spans)
        held += (*span)->ended_at == INSTANT_FUTURE;
    return held;
}

/* Returns false if they had to be assumed. */
static bool find_slots(const ForecastInput *input, WorkerLoad *worker_load, double held)
{
    worker_load->slots = slots_of_worker(input->builder->policy, worker_load->fact);
    if (worker_load->slots >= 1)
        return true;
    double holding = input->prefetches ? 2 : 1;
    /* One that holds nothing now is not full, whatever waits. */
    if (held > 0 && serves_a_crowd(input, worker_load->fact)) {
        double peak =
            most_held_at_once(worker_load->spans.items, worker_load->spans.count, INSTANT_PAST);
        worker_load->slots = floor(peak / holding);
        if (worker_load->slots >= 1)
            return true;
    }
    worker_load->slots = fmax(DEFAULT_SLOTS, ceil(held / holding));
    return false;
}

static double peak_busy_slots(const ForecastInput *input, const WorkerFact *fact)
{
    const WorkerRow *row = snapshot_find(input->builder->snapshot, TABLE_WORKERS, fact->id);
    double peak = 0;
    for (size_t i = 0; i < row->busy_trend.count; i++)
        peak = fmax(peak, row->busy_trend.values[i]);
    return peak;
}

static void serve_queues(ForecastInput *input, WorkerLoad *worker_load)
{
    double peak_busy = peak_busy_slots(input, worker_load->fact);
    double held = held_now(worker_load);
    bool is_known = find_slots(input, worker_load, held);
    if (input->prefetches && (is_known || held > worker_load->slots) &&
        worker_load->spans.count > 0)
        take_out_buffer_time(worker_load);
    for (size_t i = 0; i < worker_load->fact->queues.count; i++) {
        if (!worker_load->fact->queues.items[i])
            continue;
        QueueLoad *queue = queue_load_of(input, worker_load->fact->queues.items[i]);
        queue_notes(input->builder, queue->row->row.key)->peak_busy_slots += peak_busy;
        queue->workers++;
        queue->slots += worker_load->slots;
        queue->jobs_held += held;
        queue->slots_are_assumed |= !is_known;
        if (worker_load->fact->started_at > input->now - RECENT_SPAN)
            ARRAY_PUSH(queue->recent_starts, worker_load->fact->started_at);
    }
}

void measure_slots(ForecastInput *input)
{
    EACH (const WorkerFact, fact, input->builder->facts->workers) {
        const WorkerRow *row = snapshot_find(input->builder->snapshot, TABLE_WORKERS, fact->id);
        if (row->live != FLAG_YES || row->stillborn == FLAG_YES)
            continue;
        WorkerLoad *worker_load =
            map_obtain(&input->worker_loads, &fact->hash, sizeof fact->hash, sizeof *worker_load);
        worker_load->fact = fact;
    }
    EACH (const MapEntry, entry, input->workloads.entries) {
        EACH (Span, span, ((Workload *)entry->record)->spans) {
            WorkerLoad *worker_load =
                map_find(&input->worker_loads, &span->worker, sizeof span->worker);
            if (worker_load)
                ARRAY_PUSH(worker_load->spans, span);
        }
    }
    EACH (const MapEntry, entry, input->worker_loads.entries)
        serve_queues(input, entry->record);
}
