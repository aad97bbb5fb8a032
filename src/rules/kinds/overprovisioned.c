#include "history/tally.h"
#include "model/commands.h"
#include "rules/kinds.h"

static const Threshold occupied_busy_ratio = {
    "occupied_busy_ratio", 0.1,
    .help = "a worker this busy keeps its queues from being overprovisioned"};

/* For all queues at once, since one answer of the history holds them all. */
static void count_earlier_windows(Builder *builder)
{
    int64_t span = window_span(builder->snapshot->window);
    for (int i = 0; i < 2; i++) {
        Instant end = builder->window_start - i * span;
        Tally tally = history_totals(builder->history, end - span, end, BY_QUEUE);
        EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES) {
            QueueNotes *notes = queue_notes(builder, queue->key);
            const Totals *totals = tally_find(&tally, queue->key, "");
            notes->knows_earlier_windows = true;
            if (totals)
                notes->most_in_an_earlier_window =
                    fmax(notes->most_in_an_earlier_window, (double)totals_finished(totals));
        }
        tally_free(&tally);
    }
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
    QueueNotes *notes = queue_notes(builder, queue->row.key);
    if (!notes->knows_earlier_windows)
        count_earlier_windows(builder);
    return notes->most_in_an_earlier_window < queue->live_workers;
}

/* Its own jobs are fewer than its workers, so the peak is at most all of them at once. */
static double workers_to_keep(const RuleContext *context)
{
    const QueueRow *queue = context->queue;
    const CapacityRow *row =
        snapshot_find(context->builder->snapshot, TABLE_CAPACITY, queue->row.key);
    double busiest = queue_notes(context->builder, queue->row.key)->peak_busy_slots;
    return fmax(ceil(fmax(queue->terminalisations, busiest) / row->slots_per_worker), 1);
}

static const char *advice_on_surplus(const RuleContext *context, Window window, bool lasting)
{
    double spare = context->queue->live_workers - workers_to_keep(context);
    if (context->queue->scheduled_depth > 0)
        return "see what its armed jobs need before scaling down";
    const char *doubt = lasting ? "" : "; try a wider window first";
    if (window == WINDOW_7D)
        doubt = ", unless its work comes less often";
    if (spare < 1)
        return rule_printf(context, "let a worker of another queue serve it%s", doubt);
    return rule_printf(context, "%s could go, and %s carry the window's peak%s",
                       format_quantity(spare, "worker").text,
                       format_count(workers_to_keep(context)).text, doubt);
}

static Remedy remedy_for_surplus(const RuleContext *context)
{
    Remedy remedy = remedy_none();
    if (context->queue->scheduled_depth > 0 ||
        workers_to_keep(context) >= context->queue->live_workers)
        return remedy;
    remedy.change = change_names[CHANGE_WORKERS];
    remedy.subject = context->queue->row.key;
    remedy.from = context->queue->live_workers;
    remedy.to = workers_to_keep(context);
    return remedy;
}

static void test(const RuleContext *context)
{
    const QueueRow *queue = context->queue;
    const QueueNotes *notes = queue_notes(context->builder, queue->row.key);
    if (queue->overprovisioned != FLAG_YES || queue->running != 0 || notes->has_running_worker ||
        notes->highest_busy_ratio >= threshold(context, &occupied_busy_ratio) ||
        notes->claimable.count > 0)
        return;
    Window window = context->builder->snapshot->window;
    bool lasting = window != WINDOW_7D && queue->scheduled_depth == 0 &&
                   notes->workers_for_three_spans == queue->live_workers &&
                   was_quiet_before(context->builder, queue);
    Instant since = lasting ? context->builder->now - 3 * window_span(window)
                            : MAX(context->builder->window_start, notes->newest_worker_at);
    FindingDraft draft = {.severity = lasting ? SEVERITY_WARNING : SEVERITY_INFO,
                          .since = since,
                          .action = advice_on_surplus(context, window, lasting)};
    raise_finding(context, draft, "%s finished %s in %s%s",
                  format_quantity(queue->live_workers, "worker").text,
                  format_quantity(queue->terminalisations, "job").text, window_names[window],
                  lasting ? ", as few for 3 windows" : "")
        ->remedy = remedy_for_surplus(context);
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
