#include "rules/backlog.h"
#include "rules/kinds.h"

static const Threshold slow_drain_windows = {
    "slow_drain_windows", 1, .help = "a backlog that needs more goals than this is slow"};

static void test(const RuleContext *context)
{
    Backlog backlog = backlog_of_queue(context->builder, context->queue->row.key);
    /* Jobs that stand still for no known reason are not slow: they are not being claimed. */
    bool is_unexplained = backlog.limit == LIMIT_UNKNOWN && !context->builder->facts->is_past &&
                          (backlog.outlook == OUTLOOK_STUCK || backlog.outlook == OUTLOOK_UNKNOWN);
    if (backlog.capacity->workers == 0 || is_unexplained || !backlog_is_held(context, &backlog))
        return;
    Backlog scaled = backlog;
    scaled.clears_in_s /= threshold(context, &slow_drain_windows);
    raise_for_backlog(context, &backlog, MIN(backlog_severity(context, &scaled), SEVERITY_WARNING));
}

const Rule rule_slow_drain = {
    .name = "slow_drain",
    .mark = "SLOW",
    .meaning = "A backlog will not clear within its goal. While it will, this is info: DRAINING.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(RECENT),
    .thresholds = {&slow_drain_windows},
    .explains = {{.effect = &rule_budget_burn, .common = SAME_QUEUE}},
    .test = test,
};
