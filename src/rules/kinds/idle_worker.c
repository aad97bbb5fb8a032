#include "rules/kinds.h"

static const Threshold idle_busy_ratio = {"idle_busy_ratio", 0.01,
                                          .help = "below this, a worker is idle"};

static void test(const RuleContext *context)
{
    const WorkerRow *worker = context->worker;
    if (worker->live == FLAG_YES && worker->started_at != INSTANT_NONE &&
        worker->started_at <= context->builder->window_start && worker->running == 0 &&
        worker->busy_ratio < threshold(context, &idle_busy_ratio))
        raise_finding(
            context,
            (FindingDraft){.severity = SEVERITY_INFO,
                           .since = context->builder->window_start,
                           .action =
                               "see in Provisioning (3) what the week needed before you retire it"},
            "busy ratio %s over %s, nothing running", format_ratio(worker->busy_ratio).text,
            window_names[context->builder->snapshot->window]);
}

const Rule rule_idle_worker = {
    .name = "idle_worker",
    .mark = "IDLE",
    .meaning = "A worker did next to nothing in the whole window.",
    .subjects = TABLE_WORKERS,
    .needs = NEEDS_OCCUPANCY,
    .thresholds = {&idle_busy_ratio},
    .test = test,
};
