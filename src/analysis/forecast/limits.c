/* What limits each backlog, and the highest rate that the limit was measured to allow. */
#include "analysis/forecast/workload.h"

#include <math.h>

/* Workers are full at this share of their slots, or if a slot is refilled this soon. */
#define FULL_SHARE 0.75
#define REFILL_S 0.25
/* Without a claim for this long, free slots are a fault, however long the jobs are. */
#define LONGEST_REFILL_S 60.0
/* TaskQ 0.2.2 looks at a full buffer every 0.1 s, and then claims one job for each slot. */
#define PREFETCH_SLOT_TIME_S 0.05

static void add_usage(Usage *sum, const Usage *more, double share)
{
    sum->slots += more->slots * share;
    sum->peak_claimed += more->peak_claimed * share;
    sum->overdue += more->overdue * share;
    sum->load += more->load * share;
    sum->work_s += more->work_s * share;
    sum->departures_per_s += more->departures_per_s * share;
}

static Usage usage_of(const Workload *workload)
{
    const ActorLoadRow *row = workload->row;
    double slot_time_s = isnan(row->slot_time_s) ? 0 : row->slot_time_s;
    return (Usage){
        .slots = workload->slots_in_use,
        .overdue = workload->overdue,
        .peak_claimed = workload->peak_claimed,
        .load = fmin(row->arrivals_per_s * slot_time_s, workload->slots_in_use),
        .work_s =
            workload->long_jobs_s + (workload->is_backlogged ? row->backlog * slot_time_s : 0),
        .departures_per_s = fmax(workload->pace_per_s, 0),
    };
}

/* A queue's work is taken to be spread evenly over the slots that serve it. */
static void share_worker(ForecastInput *input, const WorkerLoad *worker)
{
    Usage usage = {0};
    EACH (const char *const, name, worker->fact->queues) {
        const QueueLoad *queue = map_find_text(&input->queues, *name);
        if (queue)
            add_usage(&usage, &queue->own, worker->slots / queue->slots);
    }
    EACH (const char *const, name, worker->fact->queues)
        if (*name)
            add_usage(&queue_load_of(input, *name)->all, &usage, 1);
}

static Limit limit_of(const ForecastInput *input, const QueueLoad *queue, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    double most = row->backlog / 2;
    if (queue->workers.count == 0)
        return LIMIT_NO_WORKER;
    if (row->held_back > most)
        return workload->throttle == DELAY_RESERVATION ? LIMIT_RESERVATION : LIMIT_RATE_LIMIT;
    if (workload->reaches_cap && !(queue->is_full && row->cap >= queue->slots))
        return LIMIT_ACTOR_CAP;
    if (queue->own.peak_claimed >= queue->row->queue_cap && queue->row->queue_cap < queue->slots)
        return LIMIT_QUEUE_CAP;
    if (workload->awaiting_identity > most)
        return LIMIT_IDENTITY;
    const char **bucket = map_find_text(&input->full_buckets, row->row.actor);
    if (bucket) {
        row->bucket = builder_keep(input->builder, *bucket);
        return LIMIT_RESERVATION;
    }
    if (queue->is_full)
        return LIMIT_WORKERS;
    return workload->with_identity > most ? LIMIT_IDENTITY : LIMIT_UNKNOWN;
}

/*
 * A job's end wakes a new worker, but not an old one. There its place under the cap stays empty
 * until an enqueue or a poll.
 */
static double likely_cycle_s(const QueueLoad *queue, double slot_time_s, double wake_gap_s)
{
    if (!queue->prefetches)
        return slot_time_s;
    if (queue->only_polls)
        wake_gap_s = POLL_WITHOUT_NOTIFY_S;
    return slot_time_s + fmax(wake_gap_s - slot_time_s, wake_gap_s / 2);
}

/* Jobs that show no sign of ending hold every slot that the limit allows. */
static bool is_stuck(const QueueLoad *queue, Limit limit)
{
    if (limit == LIMIT_QUEUE_CAP)
        return queue->own.overdue >= queue->row->queue_cap;
    return limit == LIMIT_WORKERS && queue->all.overdue > queue->slots - 0.5;
}

static void set_top_rate(const QueueLoad *queue, Workload *workload, Limit limit, double wake_gap_s)
{
    ActorLoadRow *row = workload->row;
    row->limit = limit_names[limit];
    row->cap_cycle_s = likely_cycle_s(queue, row->slot_time_s, wake_gap_s);
    if (queue->prefetches && limit != LIMIT_WORKERS && row->slot_time_s < PREFETCH_SLOT_TIME_S)
        row->slot_time_s = PREFETCH_SLOT_TIME_S;
    if (limit == LIMIT_ACTOR_CAP && workload->pace_is_inferred && workload->overdue == 0)
        workload->pace_per_s = row->cap / row->cap_cycle_s;
    if (is_stuck(queue, limit))
        workload->pace_per_s = row->departures_per_s = 0;
    /* That none has ended yet is no rate, while some job is on its way. */
    if (row->departures_per_s == 0 && workload->pace_per_s != 0)
        row->departures_per_s = NAN;
    if (!is_stuck(queue, limit) && (limit == LIMIT_NONE || limit == LIMIT_NO_WORKER ||
                                    limit == LIMIT_WORKERS || limit == LIMIT_QUEUE_CAP))
        return;
    if (isnan(workload->pace_per_s) || (workload->pace_per_s == 0 && row->oldest_s < 3 * POLL_S))
        row->slot_time_s = NAN;
    else if (limit == LIMIT_ACTOR_CAP && workload->pace_per_s > 0)
        row->cap_cycle_s = row->cap / workload->pace_per_s;
    else if (limit == LIMIT_UNKNOWN && row->is_passed_over == FLAG_YES)
        row->top_rate = 0;
    else
        row->top_rate = workload->pace_per_s;
}

/* Under a limit on slots, the gaps between jobs are part of their cost. */
static void add_gaps(QueueLoad *queue, double factor)
{
    if (!isfinite(factor))
        return;
    EACH (Workload *const, workload, queue->workloads)
        (*workload)->row->slot_time_s *= factor;
    add_usage(&queue->all, &queue->all, factor - 1);
    add_usage(&queue->own, &queue->own, factor - 1);
}

static void limit_queue(const ForecastInput *input, QueueLoad *queue, double wake_gap_s)
{
    double free_slots = queue->slots - queue->all.slots;
    double gap_s = free_slots / queue->all.departures_per_s;
    bool is_refilled = seconds_between(queue->last_claim_at, input->now) < LONGEST_REFILL_S;
    bool is_mostly_busy = queue->all.slots >= FULL_SHARE * queue->slots && is_refilled;
    queue->is_full =
        queue->workers.count > 0 && (free_slots < 0.5 || is_mostly_busy || gap_s <= REFILL_S);
    bool binds[LIMIT_COUNT] = {0};
    EACH (Workload *const, item, queue->workloads) {
        Workload *workload = *item;
        Limit limit = workload->is_backlogged ? limit_of(input, queue, workload) : LIMIT_NONE;
        workload->share_of_use = fmin(workload->slots_in_use / queue->all.slots, 1);
        set_top_rate(queue, workload, limit, wake_gap_s);
        binds[limit] = true;
    }
    if (binds[LIMIT_WORKERS])
        add_gaps(queue, queue->slots / queue->all.slots);
    else if (binds[LIMIT_QUEUE_CAP])
        add_gaps(queue, queue->row->queue_cap / queue->own.slots);
}

void measure_limits(ForecastInput *input)
{
    double arrivals_per_s = 0;
    EACH (const MapEntry, entry, input->queues.entries) {
        QueueLoad *queue = entry->record;
        EACH (Workload *const, workload, queue->workloads) {
            Usage usage = usage_of(*workload);
            add_usage(&queue->own, &usage, 1);
            arrivals_per_s += (*workload)->row->arrivals_per_s;
        }
    }
    EACH (const MapEntry, entry, input->worker_loads.entries)
        share_worker(input, entry->record);
    /* An enqueue to any queue wakes every old worker. */
    double wake_gap_s = fmin(POLL_S, 1 / arrivals_per_s);
    EACH (const MapEntry, entry, input->queues.entries)
        limit_queue(input, entry->record, wake_gap_s);
}
