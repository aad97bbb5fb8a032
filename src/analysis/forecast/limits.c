/* What holds each backlog back, and the ceilings that follow from what was measured under it. */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "base/text.h"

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
        .load = fmin(row->arrivals_per_s * slot_time_s, workload->slots_in_use),
        .work_s =
            workload->lingering_s + (workload->is_backlogged ? row->backlog * slot_time_s : 0),
        .departures_per_s = isnan(row->departures_per_s) ? 0 : row->departures_per_s,
    };
}

/* A queue's work is taken to be spread evenly over the slots that serve it. */
static void share_worker(ForecastInput *input, const WorkerLoad *worker_load)
{
    const Texts *queues = &worker_load->fact->queues;
    Usage usage = {0};
    for (size_t i = 0; i < queues->count; i++) {
        const QueueLoad *queue = map_find_text(&input->queues, queues->items[i]);
        if (queue)
            add_usage(&usage, &queue->own, worker_load->slots / queue->slots);
    }
    for (size_t i = 0; i < queues->count; i++) {
        QueueLoad *queue = map_find_text(&input->queues, queues->items[i]);
        if (queue)
            add_usage(&queue->all, &usage, 1);
    }
}

static const char *full_bucket_of(const ForecastInput *input, const Workload *workload)
{
    EACH (const FullBucket, bucket, input->builder->facts->full_buckets) {
        /* A queue's own cap is such a bucket too. */
        if (text_matches("taskq:global:queue:*", bucket->name))
            continue;
        for (size_t i = 0; i < bucket->actors.count; i++)
            if (text_equal(bucket->actors.items[i], workload->actor->row.key))
                return bucket->name;
    }
    return NULL;
}

static bool reaches_queue_cap(const QueueLoad *queue)
{
    double peak = 0;
    EACH (Workload *const, workload, queue->workloads)
        peak += (*workload)->peak_held;
    return peak >= queue->row->queue_cap && queue->row->queue_cap < queue->slots;
}

static Limit limit_of(const ForecastInput *input, const QueueLoad *queue, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    double most = row->backlog / 2;
    if (queue->workers == 0)
        return LIMIT_NO_WORKER;
    if (row->held_back > most)
        return workload->holder == DELAY_RESERVATION ? LIMIT_RESERVATION : LIMIT_RATE_LIMIT;
    if (workload->reaches_cap && !(queue->is_full && row->cap >= queue->slots))
        return LIMIT_ACTOR_CAP;
    if (reaches_queue_cap(queue))
        return LIMIT_QUEUE_CAP;
    if (workload->awaiting_identity > most)
        return LIMIT_IDENTITY;
    const char *bucket = full_bucket_of(input, workload);
    if (bucket) {
        row->bucket = builder_keep(input->builder, bucket);
        return LIMIT_RESERVATION;
    }
    if (queue->is_full)
        return LIMIT_WORKERS;
    return workload->keyed > most ? LIMIT_IDENTITY : LIMIT_UNKNOWN;
}

/* A job's end wakes no worker, so its place under the cap stays empty until an enqueue or a poll.
 */
static double cycle_with_waking(double held_s, double wake_gap_s)
{
    return fmax(wake_gap_s, held_s + wake_gap_s / 2);
}

static double likely_cycle(const Workload *workload, double wake_gap_s)
{
    const ActorLoadRow *row = workload->row;
    double cycle_s = cycle_with_waking(row->run_time_s, wake_gap_s);
    /* It keeps up with what it is seen to pass, and has not met the cap in doing so. */
    double passed_per_s = 1.25 * fmax(row->departures_per_s, 0);
    return fmax(fmin(cycle_s, row->cap / passed_per_s), row->run_time_s);
}

/* Jobs that show no sign of ending hold every slot that the limit allows. */
static bool is_jammed(const QueueLoad *queue, Limit limit)
{
    if (limit == LIMIT_QUEUE_CAP)
        return queue->own.overdue >= queue->row->queue_cap;
    return limit == LIMIT_WORKERS && queue->all.overdue > queue->slots - 0.5;
}

static void set_ceiling(const ForecastInput *input, const QueueLoad *queue, Workload *workload,
                        Limit limit, double wake_gap_s)
{
    ActorLoadRow *row = workload->row;
    row->limit = limit_names[limit];
    row->cap_cycle_s = likely_cycle(workload, wake_gap_s);
    if (input->prefetches && limit != LIMIT_WORKERS && row->slot_time_s < PREFETCH_SLOT_TIME_S)
        row->slot_time_s = PREFETCH_SLOT_TIME_S;
    bool is_new = seconds_between(row->backlog_since, input->now) < 3 * POLL_S;
    if (limit == LIMIT_ACTOR_CAP && workload->cycle_is_guessed && !isnan(row->run_time_s))
        row->departures_per_s = row->cap / cycle_with_waking(row->slot_time_s, wake_gap_s);
    if (is_jammed(queue, limit))
        row->departures_per_s = 0;
    else if (limit == LIMIT_NONE || limit == LIMIT_NO_WORKER || limit == LIMIT_WORKERS ||
             limit == LIMIT_QUEUE_CAP)
        return;
    if (isnan(row->departures_per_s) || (row->departures_per_s == 0 && is_new))
        row->slot_time_s = NAN;
    else if (limit == LIMIT_ACTOR_CAP && row->departures_per_s > 0)
        row->cap_cycle_s = row->cap / row->departures_per_s;
    else if (limit == LIMIT_UNKNOWN && row->is_passed_over == FLAG_YES)
        row->top_rate = 0;
    else
        row->top_rate = row->departures_per_s;
}

/* Under a limit on slots, the gaps between jobs are part of their cost. */
static void charge_gaps(QueueLoad *queue, double stretch)
{
    if (!isfinite(stretch))
        return;
    EACH (Workload *const, workload, queue->workloads)
        (*workload)->row->slot_time_s *= stretch;
    add_usage(&queue->all, &queue->all, stretch - 1);
    add_usage(&queue->own, &queue->own, stretch - 1);
}

static void limit_queue(const ForecastInput *input, QueueLoad *queue, double wake_gap_s)
{
    double free_slots = queue->slots - queue->all.slots;
    double gap_s = free_slots / queue->all.departures_per_s;
    bool is_refilled =
        gap_s < 3 * POLL_S || seconds_between(queue->last_claim_at, input->now) <
                                  fmin(2 / queue->all.departures_per_s, LONGEST_REFILL_S);
    bool is_mostly_busy = queue->all.slots >= FULL_SHARE * queue->slots && is_refilled;
    queue->is_full =
        queue->workers > 0 && (free_slots < 0.5 || is_mostly_busy || gap_s <= REFILL_S);
    bool binds[LIMIT_COUNT] = {0};
    EACH (Workload *const, item, queue->workloads) {
        Workload *workload = *item;
        Limit limit = workload->is_backlogged ? limit_of(input, queue, workload) : LIMIT_NONE;
        set_ceiling(input, queue, workload, limit, wake_gap_s);
        binds[limit] = true;
    }
    if (binds[LIMIT_WORKERS])
        charge_gaps(queue, queue->slots / queue->all.slots);
    else if (binds[LIMIT_QUEUE_CAP])
        charge_gaps(queue, queue->row->queue_cap / queue->own.slots);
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
    /* An enqueue to any queue wakes every worker. */
    double wake_gap_s = fmin(POLL_S, 1 / arrivals_per_s);
    EACH (const MapEntry, entry, input->queues.entries)
        limit_queue(input, entry->record, wake_gap_s);
}
