#include "rules/rules.h"

#include <math.h>

#include "base/format.h"

static void judge_unserved(Builder *builder, const QueueRow *queue, const QueueNotes *notes)
{
    const Pile *due = &notes->claimable;
    if (due->count == 0 || queue->live_workers != 0)
        return;
    Instant since =
        notes->last_heartbeat_at ? MAX(due->oldest, notes->last_heartbeat_at) : due->oldest;
    raise_finding(builder,
                  (Claim){KIND_UNSERVED,
                          pile_is_held(builder, due) ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          &queue->row, since, "start a worker on this queue"},
                  "no live worker, %s due, oldest %s", format_count(due->count).text,
                  format_duration(pile_age_s(builder, due)).text);
}

static void judge_starved(Builder *builder, QueueRow *queue, const QueueNotes *notes)
{
    /* Unlike the row set's, this leaves out paused jobs, and counts routed ones where they run. */
    const Pile *due = &notes->claimable;
    double utilization = ratio_of(due->count, queue->effective_capacity);
    if (!(utilization > threshold(builder, THRESHOLD_STARVED_UTILIZATION)))
        return;
    if (!pile_is_held(builder, due)) {
        queue->row.mark = "BURST";
        queue->row.severity = SEVERITY_INFO;
        return;
    }
    bool critical = utilization > threshold(builder, THRESHOLD_STARVED_CRITICAL_UTILIZATION);
    bool at_queue_cap = queue->running >= queue->queue_cap;
    raise_finding(builder,
                  (Claim){KIND_STARVED, critical ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          &queue->row, due->oldest,
                          at_queue_cap ? "raise the queue's own cap, which it has reached"
                                       : "add workers or raise actor caps"},
                  "utilization %s, %s due, oldest %s", format_ratio(utilization).text,
                  format_count(due->count).text, format_duration(pile_age_s(builder, due)).text);
}

static void judge_slow_drain(Builder *builder, const QueueRow *queue, const QueueNotes *notes)
{
    const Pile *due = &notes->runnable;
    double eta_s = ratio_of(due->count, queue->completions_per_second);
    if (!(queue->live_workers > 0 && pile_is_held(builder, due) &&
          eta_s > builder->window_s * threshold(builder, THRESHOLD_SLOW_DRAIN_WINDOWS)))
        return;
    raise_finding(builder,
                  (Claim){KIND_SLOW_DRAIN, SEVERITY_WARNING, &queue->row, due->oldest,
                          "add capacity, or shed work that can wait"},
                  "%s due need %s at %s", format_count(due->count).text,
                  format_duration(eta_s).text, format_rate(queue->completions_per_second).text);
}

static const char *advice_on_strand(const QueueRow *queue, const QueueNotes *notes)
{
    if (queue->running >= queue->queue_cap)
        return "raise the queue's own cap, which it has reached";
    return notes->full_workers == queue->live_workers ? "add workers: every slot is in use"
                                                      : "look at dispatch and priority";
}

static void judge_strand(Builder *builder, const QueueRow *queue, const QueueNotes *notes)
{
    const Pile *due = &notes->free_to_run;
    double age_s = pile_age_s(builder, due);
    double p95_s = queue->clean_p95_wait_s;
    if (!pile_is_held(builder, due) ||
        age_s <= p95_s * threshold(builder, THRESHOLD_STRAND_P95_MULTIPLE))
        return;
    static const Kind explanations[] = {KIND_UNSERVED, KIND_STARVED, KIND_SLOW_DRAIN};
    for (size_t i = 0; i < COUNT_OF(explanations); i++)
        if (find_finding(builder, explanations[i], queue->row.key))
            return;
    Label usual = isnan(p95_s) ? (Label){"no clean wait to compare"}
                               : label_printf("p95 wait %s", format_duration(p95_s).text);
    raise_finding(builder,
                  (Claim){KIND_STRAND, SEVERITY_WARNING, &queue->row, due->oldest,
                          advice_on_strand(queue, notes)},
                  "oldest due %s, %s due, %s", format_duration(age_s).text,
                  format_count(due->count).text, usual.text);
}

static void judge_promotion(Builder *builder, const QueueRow *queue, const QueueNotes *notes)
{
    const Pile *armed = &notes->overdue_armed;
    double late_s = armed->count > 0 ? seconds_between(armed->oldest, builder->facts->heard_at) : 0;
    if (late_s > threshold(builder, THRESHOLD_PROMOTION_LATE_SECONDS))
        raise_finding(builder,
                      (Claim){KIND_PROMOTION_STALLED, SEVERITY_WARNING, &queue->row, armed->oldest,
                              "check the leader's log"},
                      "%s past due, by up to %s", format_quantity(armed->count, "armed job").text,
                      format_duration(late_s).text);
}

static bool was_quiet_before(Builder *builder, const QueueRow *queue)
{
    int64_t span = window_span(builder->snapshot->window);
    Instant start = builder->window_start;
    builder->wants_three_spans = true;
    if (!history_holds(builder->history, STREAM_JOBS, start - span, DETAIL_SUMMARY) ||
        !history_holds(builder->history, STREAM_JOBS, start - 2 * span, DETAIL_SUMMARY)) {
        builder->snapshot->awaits_earlier_windows = true;
        return false;
    }
    for (int i = 0; i < 2; i++) {
        Map *counts = &builder->earlier_counts[i];
        if (!builder->has_earlier_counts)
            rollup_count_between(builder->history, start - (i + 1) * span, start - i * span,
                                 counts);
    }
    builder->has_earlier_counts = true;
    for (int i = 0; i < 2; i++) {
        const double *count = map_find_text(&builder->earlier_counts[i], queue->row.key);
        if (count && *count >= queue->live_workers)
            return false;
    }
    return true;
}

static const char *advice_on_surplus(const QueueRow *queue, Window window, bool lasting)
{
    if (queue->scheduled_depth > 0)
        return "see what its armed jobs need before scaling down";
    if (window == WINDOW_7D)
        return "scale down, unless its work comes less often";
    return lasting ? "scale its workers down" : "try a wider window before scaling down";
}

static void judge_overprovisioned(Builder *builder, const QueueRow *queue, const QueueNotes *notes)
{
    if (queue->overprovisioned != FLAG_YES || queue->running != 0 || notes->has_occupied_worker ||
        notes->claimable.count > 0)
        return;
    Window window = builder->snapshot->window;
    bool lasting = window != WINDOW_7D && queue->scheduled_depth == 0 &&
                   notes->workers_for_three_spans == queue->live_workers &&
                   was_quiet_before(builder, queue);
    Instant since = lasting ? builder->now - 3 * window_span(window)
                            : MAX(builder->window_start, notes->newest_worker_at);
    raise_finding(builder,
                  (Claim){KIND_OVERPROVISIONED, lasting ? SEVERITY_WARNING : SEVERITY_INFO,
                          &queue->row, since, advice_on_surplus(queue, window, lasting)},
                  "%s finished %s in %s%s", format_quantity(queue->live_workers, "worker").text,
                  format_quantity(queue->terminalisations, "job").text, window_names[window],
                  lasting ? ", as few for 3 windows" : "");
}

void judge_queue(Builder *builder, QueueRow *queue)
{
    const QueueNotes *notes = queue_notes(builder, queue->row.key);
    judge_unserved(builder, queue, notes);
    judge_starved(builder, queue, notes);
    judge_slow_drain(builder, queue, notes);
    judge_strand(builder, queue, notes);
    judge_promotion(builder, queue, notes);
    judge_overprovisioned(builder, queue, notes);
}
