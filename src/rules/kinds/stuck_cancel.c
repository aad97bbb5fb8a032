#include "rules/kinds.h"

static const Threshold cancel_seconds = {
    "cancel_seconds", 80,
    .help = "how long a job may run on after its cancellation, which TaskQ gives 40 s"};

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    JobCount stuck = {0};
    FindingDraft draft = {.severity = SEVERITY_WARNING, .jobs = &stuck};
    const WorkerRow *worker = NULL;
    EACH (const RunningJob *const, each, context->notes->running) {
        const RunningJob *job = *each;
        if (!job->cancelling ||
            !(seconds_between(job->cancel_requested_at, builder->facts->heard_at) >
              threshold(context, &cancel_seconds)))
            continue;
        if (stuck.count == 0)
            worker = snapshot_find(builder->snapshot, TABLE_WORKERS, job->worker_id);
        job_count_add_from(builder, &stuck, job->queue, 1, job->cancel_requested_at);
        name_job(&draft, job->id);
    }
    if (stuck.count == 0)
        return;
    draft.since = stuck.oldest;
    draft.action =
        rule_printf(context, "restart %s, which cannot stop job %s",
                    worker ? worker_name(&builder->snapshot->arena, worker->hostname, worker->pid)
                           : "its worker",
                    draft.job_ids[0].text);
    raise_finding(context, draft, "%s still running, told to stop %s ago",
                  format_quantity(stuck.count, "job").text, job_count_age(context, &stuck).text);
}

const Rule rule_stuck_cancel = {
    .name = "stuck_cancel",
    .mark = "STUCK",
    .meaning = "A cancelled job still runs, well past the graces.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RUNNING),
    .rises = true,
    .thresholds = {&cancel_seconds},
    .explains = {SLOTS_ARE_TAKEN(SAME_QUEUE, holds_the_slots)},
    .test = test,
};
