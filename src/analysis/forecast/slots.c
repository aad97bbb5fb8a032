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
static void take_out_buffer_time(Server *server)
{
    size_t count = server->spans.count;
    size_t slots = (size_t)fmin(server->slots, (double)count);
    Span **by_end = allocate(count, sizeof(Span *));
    for (size_t i = 0; i < count; i++)
        by_end[i] = server->spans.items[i];
    qsort(by_end, count, sizeof(Span *), compare_ends);
    qsort(server->spans.items, count, sizeof(Span *), compare_claims);
    for (size_t i = slots; i < count; i++) {
        Span *span = server->spans.items[i];
        span->began_at = CLAMP(by_end[i - slots]->ended_at, span->claimed_at, span->ended_at);
    }
    free(by_end);
}

static bool serves_a_crowd(const Survey *survey, const WorkerFact *worker)
{
    for (size_t i = 0; i < worker->queues.count; i++) {
        const QueueLoad *load = map_find_text(&survey->queues, worker->queues.items[i]);
        if (load && load->is_crowded)
            return true;
    }
    return false;
}

static double held_now(const Server *server)
{
    double held = 0;
    EACH (Span *const, span, server->spans)
        held += (*span)->ended_at == INSTANT_FUTURE;
    return held;
}

/* Returns false if they had to be assumed. */
static bool find_slots(const Survey *survey, Server *server, double held)
{
    server->slots = slots_of_worker(survey->builder->policy, server->fact);
    if (server->slots >= 1)
        return true;
    double holding = survey->prefetches ? 2 : 1;
    /* One that holds nothing now is not full, whatever waits. */
    if (held > 0 && serves_a_crowd(survey, server->fact)) {
        double peak = most_held_at_once(server->spans.items, server->spans.count, INSTANT_PAST);
        server->slots = floor(peak / holding);
        if (server->slots >= 1)
            return true;
    }
    server->slots = fmax(DEFAULT_SLOTS, ceil(held / holding));
    return false;
}

static double peak_busy_slots(const Survey *survey, const WorkerFact *fact)
{
    const WorkerRow *row = snapshot_find(survey->builder->snapshot, TABLE_WORKERS, fact->id);
    double peak = 0;
    for (size_t i = 0; i < row->busy_trend.count; i++)
        peak = fmax(peak, row->busy_trend.values[i]);
    return peak;
}

static void serve_queues(Survey *survey, Server *server)
{
    double peak_busy = peak_busy_slots(survey, server->fact);
    double held = held_now(server);
    bool is_known = find_slots(survey, server, held);
    if (survey->prefetches && (is_known || held > server->slots) && server->spans.count > 0)
        take_out_buffer_time(server);
    for (size_t i = 0; i < server->fact->queues.count; i++) {
        if (!server->fact->queues.items[i])
            continue;
        QueueLoad *load = survey_queue(survey, server->fact->queues.items[i]);
        queue_notes(survey->builder, load->queue->row.key)->peak_busy_slots += peak_busy;
        load->workers++;
        load->slots += server->slots;
        load->jobs_held += held;
        load->slots_are_assumed |= !is_known;
        if (server->fact->started_at > survey->now - RECENT_SPAN)
            ARRAY_PUSH(load->recent_starts, server->fact->started_at);
    }
}

void survey_slots(Survey *survey)
{
    EACH (const WorkerFact, fact, survey->builder->facts->workers) {
        const WorkerRow *row = snapshot_find(survey->builder->snapshot, TABLE_WORKERS, fact->id);
        if (row->live != FLAG_YES || row->stillborn == FLAG_YES)
            continue;
        Server *server =
            map_obtain(&survey->servers, &fact->hash, sizeof fact->hash, sizeof *server);
        server->fact = fact;
    }
    EACH (const MapEntry, entry, survey->workloads.entries) {
        EACH (Span, span, ((Workload *)entry->record)->spans) {
            Server *server = map_find(&survey->servers, &span->worker, sizeof span->worker);
            if (server)
                ARRAY_PUSH(server->spans, span);
        }
    }
    EACH (const MapEntry, entry, survey->servers.entries)
        serve_queues(survey, entry->record);
}
