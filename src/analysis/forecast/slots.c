/*
 * How many jobs each worker runs at once. TaskQ 0.2.2 does not record it, and shows twice as many
 * as running, so there it is inferred, and so is the moment at which each job really began.
 */
#include "analysis/forecast/workload.h"

#include <math.h>

static int compare_claims(const void *a, const void *b)
{
    return compare_instants(&(*(JobTimes *const *)a)->claimed_at,
                            &(*(JobTimes *const *)b)->claimed_at);
}

static int compare_ends(const void *a, const void *b)
{
    return compare_instants(&(*(JobTimes *const *)a)->ended_at, &(*(JobTimes *const *)b)->ended_at);
}

/* The buffer is first in, first out: with k slots, the nth job begins when the (n-k)th ends. */
static void find_beginnings(WorkerLoad *worker)
{
    size_t count = worker->spans.count;
    size_t slots = (size_t)fmin(worker->slots, (double)count);
    JobTimes **by_end = allocate(count, sizeof(JobTimes *));
    for (size_t i = 0; i < count; i++)
        by_end[i] = worker->spans.items[i];
    qsort(by_end, count, sizeof(JobTimes *), compare_ends);
    qsort(worker->spans.items, count, sizeof(JobTimes *), compare_claims);
    for (size_t i = slots; i < count; i++) {
        JobTimes *span = worker->spans.items[i];
        span->began_at = CLAMP(by_end[i - slots]->ended_at, span->claimed_at, span->ended_at);
    }
    free(by_end);
}

static bool kept_a_job_waiting(const WorkerLoad *worker)
{
    EACH (JobTimes *const, span, worker->spans)
        if (seconds_between(MAX((*span)->due_at, worker->fact->started_at), (*span)->claimed_at) >
            CLAIM_WITHIN_S)
            return true;
    return false;
}

/* One that has nothing now is not full, whatever waits. But it may have been, in a backlog that is
 * over. */
static bool was_full_lately(const ForecastInput *input, const WorkerLoad *worker)
{
    EACH (const char *const, name, worker->fact->queues) {
        const QueueLoad *queue = map_find_text(&input->queues, *name);
        if (queue && queue->is_crowded &&
            (worker->running > 0 || (!queue->is_backlogged && kept_a_job_waiting(worker))))
            return true;
    }
    return false;
}

/*
 * A full worker has claimed twice its slots, and none ever claims more. A worker's slots never
 * change, so those of one that is full now are remembered for as long as it lives.
 */
static void infer_slots(const ForecastInput *input, WorkerLoad *worker, Map *seen)
{
    const Map *seen_before = input->builder->history->slots_seen;
    const double *before = seen_before ? map_find_text(seen_before, worker->fact->id) : NULL;
    double peak = most_claimed_at_once(worker->spans.items, worker->spans.count, INSTANT_PAST);
    worker->proven_slots = fmax(floor(peak / 2), before ? *before : 1);
    bool was_full = peak >= 2 && was_full_lately(input, worker);
    worker->slots_are_assumed = !was_full && !before;
    worker->slots = fmax(worker->proven_slots, worker->slots_are_assumed ? DEFAULT_SLOTS : 1);
    if (before || (was_full && worker->running == 2 * worker->slots))
        *(double *)map_obtain_text(seen, worker->fact->id, sizeof(double)) = worker->slots;
}

static void measure_worker(ForecastInput *input, WorkerLoad *worker, Map *seen)
{
    EACH (JobTimes *const, span, worker->spans)
        worker->running += (*span)->ended_at == INSTANT_FUTURE;
    worker->slots = worker->proven_slots = slots_of_worker(input->builder->policy, worker->fact);
    if (isnan(worker->slots))
        infer_slots(input, worker, seen);
    if (worker_is_old(worker->fact) && worker->spans.count > 0 &&
        (!worker->slots_are_assumed || worker->running > worker->slots))
        find_beginnings(worker);
    EACH (const char *const, name, worker->fact->queues) {
        if (!*name)
            continue;
        QueueLoad *queue = queue_load_of(input, *name);
        ARRAY_PUSH(queue->workers, worker);
        queue->slots += worker->slots;
        queue->prefetches |= worker_is_old(worker->fact);
        queue->only_polls |= worker->fact->only_polls;
    }
}

/* Takes the map. A refresh that could not read the workers forgets nothing. */
static void remember_slots(const Builder *builder, Map seen)
{
    Map *remembered = builder->history->slots_seen;
    if (remembered && builder_has(builder, NEEDS(WORKERS))) {
        map_free(remembered);
        *remembered = seen;
    } else {
        map_free(&seen);
    }
}

static int compare_starts(const void *a, const void *b)
{
    return compare_instants(&(*(WorkerLoad *const *)a)->fact->started_at,
                            &(*(WorkerLoad *const *)b)->fact->started_at);
}

void measure_slots(ForecastInput *input)
{
    EACH (const WorkerFact, fact, input->builder->facts->workers) {
        const WorkerRow *row = snapshot_find(input->builder->snapshot, TABLE_WORKERS, fact->id);
        if (row->live != FLAG_YES || row->stillborn == FLAG_YES)
            continue;
        WorkerLoad *worker =
            map_obtain(&input->worker_loads, &fact->hash, sizeof fact->hash, sizeof *worker);
        worker->fact = fact;
    }
    EACH (const MapEntry, entry, input->workloads.entries) {
        EACH (JobTimes, span, ((Workload *)entry->record)->spans) {
            WorkerLoad *worker = map_find(&input->worker_loads, &span->worker, sizeof span->worker);
            if (worker)
                ARRAY_PUSH(worker->spans, span);
        }
    }
    Map seen = {0};
    EACH (const MapEntry, entry, input->worker_loads.entries)
        measure_worker(input, entry->record, &seen);
    remember_slots(input->builder, seen);
    EACH (const MapEntry, entry, input->queues.entries) {
        QueueLoad *queue = entry->record;
        if (queue->workers.count > 0)
            qsort(queue->workers.items, queue->workers.count, sizeof(WorkerLoad *), compare_starts);
        else
            queue->prefetches = input->builder->facts->source.is_old_release;
    }
}
