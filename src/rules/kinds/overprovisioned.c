#include "rules/kinds.h"

static const Threshold occupied_busy_ratio = {
    "occupied_busy_ratio", 0.1,
    .help = "a worker this busy keeps its queues from being overprovisioned"};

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

static void test(const Trial *trial)
{
    const QueueRow *queue = trial->queue;
    const QueueNotes *notes = queue_notes(trial->builder, queue->row.key);
    if (queue->overprovisioned != FLAG_YES || queue->running != 0 || notes->has_running_worker ||
        notes->highest_busy_ratio >= threshold(trial, &occupied_busy_ratio) ||
        notes->claimable.count > 0)
        return;
    Window window = trial->builder->snapshot->window;
    bool lasting = window != WINDOW_7D && queue->scheduled_depth == 0 &&
                   notes->workers_for_three_spans == queue->live_workers &&
                   was_quiet_before(trial->builder, queue);
    Instant since = lasting ? trial->builder->now - 3 * window_span(window)
                            : MAX(trial->builder->window_start, notes->newest_worker_at);
    Claim claim = {.severity = lasting ? SEVERITY_WARNING : SEVERITY_INFO,
                   .since = since,
                   .action = advice_on_surplus(queue, window, lasting)};
    raise_finding(trial, claim, "%s finished %s in %s%s",
                  format_quantity(queue->live_workers, "worker").text,
                  format_quantity(queue->terminalisations, "job").text, window_names[window],
                  lasting ? ", as few for 3 windows" : "");
}

const Rule rule_overprovisioned = {
    .name = "overprovisioned",
    .mark = "OVERPROV",
    .meaning = "A queue's workers have next to nothing to do.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_OCCUPANCY | NEEDS(WAITING) | NEEDS(FINISHED),
    .thresholds = {&occupied_busy_ratio},
    .explains = {{.effect = &rule_idle_worker, .common = SAME_QUEUE}},
    .test = test,
};
