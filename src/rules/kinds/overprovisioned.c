#include "model/commands.h"
#include "rules/kinds.h"

static const Threshold occupied_busy_ratio = {
    "occupied_busy_ratio", 0.1,
    .help = "a worker this busy keeps its queues from being overprovisioned"};

/* TaskQ's guide takes three quiet windows for a fleet to shrink, and the shortest is an hour. */
#define LASTING_SPAN (3 * HOUR)

/* NAN while the week is unknown. What its workers did for other queues this hour is kept too. */
static double workers_to_keep(const RuleContext *context)
{
    const char *queue = context->queue->row.key;
    const QueueNotes *notes = queue_notes(context->builder, queue);
    const CapacityRow *row = snapshot_find(context->builder->snapshot, TABLE_CAPACITY, queue);
    if (!notes->week.is_known)
        return NAN;
    return fmax(fmax(notes->week.workers, ceil(notes->busy.peak_slots / row->slots_per_worker)), 1);
}

static const char *advice_on_surplus(const RuleContext *context, double keep)
{
    const QueueRow *queue = context->queue;
    if (queue->scheduled_depth > 0)
        return "see what its armed jobs need before scaling down";
    if (isnan(keep))
        return "see what the week needed, in Provisioning (3) over 7d, before scaling down";
    if (keep < queue->live_workers)
        return rule_printf(context, "%s could go: %s would have carried the past week",
                           format_quantity(queue->live_workers - keep, "worker").text,
                           format_count(keep).text);
    if (keep == 1)
        return "keep it, or let a worker of another queue serve this one";
    return rule_printf(context, "keep them: the past week needed %s", format_count(keep).text);
}

static void test(const RuleContext *context)
{
    const QueueRow *queue = context->queue;
    const Builder *builder = context->builder;
    const QueueNotes *notes = queue_notes(context->builder, queue->row.key);
    if (queue->has_surplus != FLAG_YES || queue->running != 0 || notes->has_running_worker ||
        notes->busy.highest_ratio >= threshold(context, &occupied_busy_ratio) ||
        notes->claimable.count > 0)
        return;
    double keep = workers_to_keep(context);
    Remedy remedy = remedy_none();
    if (queue->scheduled_depth == 0 && keep < queue->live_workers) {
        remedy.change = change_names[CHANGE_WORKERS];
        remedy.subject = queue->row.key;
        remedy.from = queue->live_workers;
        remedy.to = keep;
    }
    /* A queue that had work in the week is only in a quiet spell. */
    bool is_lasting = remedy.change && notes->week.jobs < queue->live_workers &&
                      notes->newest_worker_at <= builder->now - LASTING_SPAN;
    Instant since = is_lasting ? builder->now - window_span(WINDOW_7D) : builder->window_start;
    FindingDraft draft = {.severity = is_lasting ? SEVERITY_WARNING : SEVERITY_INFO,
                          .since = MAX(since, notes->newest_worker_at),
                          .action = advice_on_surplus(context, keep)};
    raise_finding(context, draft, "%s finished %s in %s",
                  format_quantity(queue->live_workers, "worker").text,
                  format_quantity(is_lasting ? notes->week.jobs : queue->finished_work, "job").text,
                  window_names[is_lasting ? WINDOW_7D : builder->snapshot->window])
        ->remedy = remedy;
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
