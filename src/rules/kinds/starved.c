#include "rules/backlog.h"
#include "rules/kinds.h"
#include "rules/marks.h"

static const Threshold starved_critical_utilization = {
    "starved_critical_utilization", 2,
    .help = "above this, a starved queue that is not draining is critical"};

static void test(const RuleContext *context)
{
    const QueueRow *queue = context->queue;
    Backlog backlog = backlog_of_queue(context->builder, queue->row.key);
    double utilization = capped_utilization(context->builder, queue);
    bool exceeds_a_wave =
        utilization > threshold_with_hysteresis(context, &starved_utilization, SEVERITY_INFO);
    if (!(backlog.capacity->workers > 0) || !backlog_is_held(context, &backlog))
        return;
    Severity severity = backlog_severity(context, &backlog);
    bool falls_behind = backlog.outlook == OUTLOOK_GROWING ||
                        (backlog.outlook == OUTLOOK_STUCK && backlog.limit != LIMIT_UNKNOWN);
    bool still_does = severity > SEVERITY_INFO && was_raised(context, SEVERITY_WARNING);
    if (!exceeds_a_wave && !falls_behind && !still_does)
        return;
    if (severity > SEVERITY_INFO && backlog.outlook != OUTLOOK_DRAINING &&
        utilization >
            threshold_with_hysteresis(context, &starved_critical_utilization, SEVERITY_CRITICAL))
        severity = SEVERITY_CRITICAL;
    raise_for_backlog(context, &backlog, severity);
}

const Rule rule_starved = {
    .name = "starved",
    .mark = "STARVED",
    .meaning = "A backlog grows, or is more than one wave can claim and has been waiting.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_DISPATCH,
    .thresholds = {&starved_utilization, &starved_critical_utilization},
    .explains = {{.effect = &rule_budget_burn, .common = SAME_QUEUE},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE}},
    .test = test,
};
