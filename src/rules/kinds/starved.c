#include "rules/kinds.h"

static const Threshold starved_utilization = {"starved_utilization", 1,
                                              .help = "above this, a queue is starved or bursting"};
static const Threshold starved_critical_utilization = {"starved_critical_utilization", 2,
                                                       .help = "above this, starved is critical"};

static void test(const Trial *trial)
{
    QueueRow *queue = trial->queue;
    const QueueNotes *notes = queue_notes(trial->builder, queue->row.key);
    /* Unlike the row set's, this leaves out paused jobs, and counts routed ones where they run. */
    const Pile *due = &notes->claimable;
    double utilization = ratio_of(due->count, queue->effective_capacity);
    if (!(utilization > threshold(trial, &starved_utilization)))
        return;
    if (!pile_is_held(trial, due)) {
        queue->row.mark = "BURST";
        queue->row.severity = SEVERITY_INFO;
        return;
    }
    bool critical = utilization > threshold(trial, &starved_critical_utilization);
    bool at_queue_cap = queue->running >= queue->queue_cap;
    Claim claim = {.severity = critical ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                   .since = due->oldest,
                   .action = at_queue_cap ? "raise the queue's own cap, which it has reached"
                                          : "add workers or raise actor caps"};
    raise_finding(trial, claim, "utilization %s, %s due, oldest %s", format_ratio(utilization).text,
                  format_count(due->count).text, pile_age(trial, due).text);
}

const Rule rule_starved = {
    .name = "starved",
    .mark = "STARVED",
    .meaning = "More is due than one wave can claim, and it has been waiting.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_DISPATCH,
    .thresholds = {&starved_utilization, &starved_critical_utilization},
    .explains = {{.effect = &rule_saturated_actor, .common = SAME_QUEUE},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE}},
    .test = test,
};
