/* The imbalance, overprovisioning and drain row sets, which share one row for each queue. */
#include "analysis/steps.h"

#include <math.h>

/* A change of depth within both of these is noise. */
#define STEADY_JOBS 5
#define STEADY_SHARE 0.05

static const char *why_no_utilization(const QueueRow *queue, const QueueNotes *notes)
{
    if (queue->live_workers == 0)
        return "no worker";
    if (notes->routed_actors == 0)
        return "no actor";
    return notes->uncapped_actors > 0 ? "uncapped" : "paused";
}

static void finish_imbalance(Builder *builder, QueueRow *queue, const QueueNotes *notes)
{
    queue->oldest_due_age_s = seconds_between(queue->oldest_due_at, builder->now);
    double capacity =
        isnan(queue->actor_capacity) ? builder_zero(builder, NEEDS(ACTORS)) : queue->actor_capacity;
    queue->effective_capacity = capacity * queue->live_workers;
    queue->utilization = ratio_of(queue->depth, queue->effective_capacity);
    if (queue->effective_capacity <= 0)
        queue->no_utilization_reason = why_no_utilization(queue, notes);
    if (queue->depth > 0 || queue->scheduled_depth > 0 || queue->live_workers > 0 ||
        !isnan(queue->actor_capacity))
        queue->row.memberships |= IN_IMBALANCE;
}

static void finish_overprovisioning(Builder *builder, QueueRow *queue, const QueueNotes *notes)
{
    if (builder_has(builder, NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(FINISHED)))
        queue->overprovisioned = flag_of(queue->live_workers > 0 && queue->depth == 0 &&
                                         queue->terminalisations < queue->live_workers);
    queue->mean_busy_ratio = ratio_of(notes->busy_ratio_sum, notes->rated_workers);
    if (queue->depth > 0 || queue->terminalisations > 0 || queue->live_workers > 0)
        queue->row.memberships |= IN_OVERPROVISIONING;
}

/* The row set's ETA stands, but these make it no forecast. */
static const char *why_no_eta(const Builder *builder, const QueueRow *queue,
                              const QueueNotes *notes)
{
    if (queue->live_workers == 0)
        return "no worker";
    if (queue->has_traffic == FLAG_NO)
        return "no traffic";
    if (notes->due_paused + notes->due_unconfigured > queue->depth / 2)
        return notes->due_paused >= notes->due_unconfigured ? "paused" : "no config";
    if (builder->snapshot->loading & NEEDS(FINISHED))
        return "loading";
    return queue->depth > 0 && isnan(queue->live_workers) ? "unknown" : NULL;
}

static void finish_drain(Builder *builder, QueueRow *queue, const QueueNotes *notes)
{
    queue->completions_per_second =
        builder_zero(builder, NEEDS(FINISHED)) + queue->terminalisations / builder->window_s;
    if (builder_has(builder, NEEDS(FINISHED)))
        queue->has_traffic = flag_of(queue->terminalisations > 0);
    if (queue->has_traffic == FLAG_NO)
        queue->no_rate_reason = "no traffic";
    queue->eta_seconds = ratio_of(queue->depth, queue->completions_per_second);
    queue->no_eta_reason = why_no_eta(builder, queue, notes);
    if (queue->depth > 0 || queue->scheduled_depth > 0 || queue->terminalisations > 0)
        queue->row.memberships |= IN_DRAIN;
}

/* From our own samples once they span a minute, and until then from what the ledger implies. */
static void finish_net_rate(Builder *builder, QueueRow *queue, const QueueNotes *notes)
{
    const DepthSample *baseline = depth_log_baseline(builder->depths, builder->now);
    double before = NAN;
    Instant then = builder->now - RECENT_SPAN;
    if (baseline) {
        before = depth_sample_of(baseline, queue->row.key);
        then = baseline->at;
    } else if (builder->facts->knows_departed) {
        before = notes->due_earlier + builder_zero(builder, NEEDS(RUNNING));
    }
    double change = queue->depth - before;
    queue->net_per_second = change / seconds_between(then, builder->now);
    if (isnan(change))
        return;
    if (fabs(change) <= MAX(STEADY_JOBS, STEADY_SHARE * before))
        queue->direction = "steady";
    else
        queue->direction = change > 0 ? "growing" : "draining";
}

static void finish_trends(Builder *builder, QueueRow *queue)
{
    float depths[DEPTH_SAMPLES + 2];
    size_t count = 0;
    EACH (const DepthSample, sample, builder->depths->samples)
        if (sample->at < builder->now)
            depths[count++] = (float)depth_sample_of(sample, queue->row.key);
    depths[count++] = (float)queue->depth;
    queue->depth_trend = builder_trend(builder, depths, count);

    if (builder->facts->errors[PART_FINISHED])
        return;
    const QueueCharts *charts = map_find_text(&builder->rollup->charts, queue->row.key);
    if (!charts)
        charts = &builder->rollup->idle_charts;
    size_t slots = window_slot_count(builder->snapshot->window);
    queue->throughput_trend = builder_trend(builder, charts->throughput, slots);
    queue->failure_trend = builder_trend(builder, charts->failures, slots);
    queue->p95_trend = builder_trend(builder, charts->p95_wait_s, slots);
}

void finish_queues(Builder *builder)
{
    EACH (const QueueFact, cap, builder->facts->queue_caps)
        queue_row(builder, cap->queue)->queue_cap = cap->number;
    EACH (const QueueFact, departed, builder->facts->departed)
        queue_notes(builder, departed->queue)->due_earlier += departed->number;
    EACH_ROW (QueueRow, queue, builder->snapshot, TABLE_QUEUES) {
        const QueueNotes *notes = queue_notes(builder, queue->row.key);
        finish_imbalance(builder, queue, notes);
        finish_overprovisioning(builder, queue, notes);
        finish_drain(builder, queue, notes);
        finish_net_rate(builder, queue, notes);
        finish_trends(builder, queue);
        queue->failed_share = ratio_of(notes->recent_failures, notes->recent_attempts);
    }
}
