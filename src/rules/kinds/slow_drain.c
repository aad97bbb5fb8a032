#include "rules/kinds.h"

static const Threshold slow_drain_windows = {"slow_drain_windows", 1,
                                             .help = "an ETA of more windows than this is slow"};

static void test(const Trial *trial)
{
    const QueueRow *queue = trial->queue;
    const QueueNotes *notes = queue_notes(trial->builder, queue->row.key);
    const Pile *due = &notes->runnable;
    double eta_s = ratio_of(due->count, queue->completions_per_second);
    if (!(queue->live_workers > 0 && pile_is_held(trial, due) &&
          eta_s > trial->builder->window_s * threshold(trial, &slow_drain_windows)))
        return;
    Claim claim = {.severity = SEVERITY_WARNING,
                   .since = due->oldest,
                   .action = "add capacity, or shed work that can wait"};
    raise_finding(trial, claim, "%s due need %s at %s", format_count(due->count).text,
                  format_duration(eta_s).text, format_rate(queue->completions_per_second).text);
}

const Rule rule_slow_drain = {
    .name = "slow_drain",
    .mark = "SLOW",
    .meaning = "At its present rate the queue needs longer than the window.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_DISPATCH | NEEDS(FINISHED),
    .thresholds = {&slow_drain_windows},
    .test = test,
};
