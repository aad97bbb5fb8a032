/* The imbalance, overprovisioning and drain row sets, which share one row for each queue. */
#include "analysis/steps.h"

#include <math.h>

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
    if (builder_has(builder, NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(FINISHED))) {
        queue->overprovisioned =
            flag_of(queue->depth == 0 && queue->terminalisations < queue->live_workers);
        queue->has_surplus =
            flag_of(queue->depth == 0 && queue->finished_work < queue->live_workers);
    }
    queue->mean_busy_ratio = ratio_of(notes->busy.ratio_sum, notes->busy.rated_workers);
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

static void finish_trends(Builder *builder, QueueRow *queue)
{
    Window window = builder->snapshot->window;
    const Timeline *timeline = builder->history->timelines[window];
    if (!timeline)
        return;
    const Track *track = timeline_track(timeline, queue->row.key, NULL);
    Arena *arena = &builder->snapshot->arena;
    /* In a wide window, a backlog can come and go within one step. */
    Curve due = window == WINDOW_1H ? CURVE_DUE : CURVE_PEAK_DUE;
    queue->depth_trend = timeline_trend(timeline, track, due, window, builder->now, arena);
    queue->throughput_trend =
        timeline_trend(timeline, track, CURVE_DEPARTURES, window, builder->now, arena);
    queue->failure_trend =
        timeline_trend(timeline, track, CURVE_FAILURES, window, builder->now, arena);
    queue->p95_trend = timeline_trend(timeline, track, CURVE_P95_WAIT, window, builder->now, arena);
}

void build_queue_caps(Builder *builder)
{
    EACH (const QueueFact, cap, builder->facts->queue_caps)
        queue_row(builder, cap->queue)->queue_cap = cap->number;
}

void finish_queues(Builder *builder)
{
    EACH_ROW (QueueRow, queue, builder->snapshot, TABLE_QUEUES) {
        const QueueNotes *notes = queue_notes(builder, queue->row.key);
        if (builder->facts->is_past)
            queue->scheduled_depth = NAN;
        finish_imbalance(builder, queue, notes);
        finish_overprovisioning(builder, queue, notes);
        finish_drain(builder, queue, notes);
        queue->due = builder_zero(builder, NEEDS(WAITING)) + notes->due;
        finish_trends(builder, queue);
        queue->failed_share = ratio_of(notes->recent_failures, notes->recent_attempts);
    }
}
