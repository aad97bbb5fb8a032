#include "rules/backlog.h"
#include "rules/kinds.h"

static const Threshold slow_drain_windows = {
    "slow_drain_windows", 1, .help = "a backlog that needs more goals than this is slow"};

static void test(const Trial *trial)
{
    Backlog backlog = backlog_of_queue(trial->builder, trial->queue->row.key);
    /* Jobs that stand still for no known reason are not slow: they are not being claimed. */
    bool is_unexplained = backlog.limit == LIMIT_UNKNOWN && !trial->builder->facts->is_past &&
                          (backlog.outlook == OUTLOOK_STUCK || backlog.outlook == OUTLOOK_UNKNOWN);
    if (backlog.capacity->workers == 0 || is_unexplained || !backlog_is_held(trial, &backlog))
        return;
    Backlog scaled = backlog;
    scaled.clears_in_s /= threshold(trial, &slow_drain_windows);
    raise_for_queue(trial, &backlog, MIN(backlog_severity(trial, &scaled), SEVERITY_WARNING));
}

const Rule rule_slow_drain = {
    .name = "slow_drain",
    .mark = "SLOW",
    .meaning = "A backlog will not clear within its goal. While it will, this is info: DRAINING.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(RECENT),
    .thresholds = {&slow_drain_windows},
    .test = test,
};
