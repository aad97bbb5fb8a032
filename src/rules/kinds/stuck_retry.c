#include "rules/kinds.h"

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    JobCount stuck = {0};
    FindingDraft draft = {.severity = SEVERITY_WARNING, .jobs = &stuck};
    EACH (const RunningJob *const, each, context->notes->running) {
        const RunningJob *job = *each;
        if (!map_find_text(&builder->facts->stuck_retries, job->id))
            continue;
        job_count_add_from(builder, &stuck, job->queue, 1, job->started_at);
        name_job(&draft, job->id);
        const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, job->worker_id);
        if (!worker || worker->live == FLAG_NO)
            draft.severity = SEVERITY_CRITICAL;
    }
    if (stuck.count == 0)
        return;
    draft.since = stuck.oldest;
    draft.action =
        draft.severity == SEVERITY_CRITICAL
            ? "repair the attempt numbers first: until then each new leader dies"
            : "repair the attempt numbers before a worker stops, or each leader will die";
    draft.command = command_repair_retries(builder->snapshot, &builder->snapshot->arena);
    raise_finding(context, draft, "%s cannot end after TaskQ's own retry, running for up to %s",
                  format_quantity(stuck.count, "job").text, job_count_age(context, &stuck).text);
}

static bool kills_leaders(const Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    (void)builder;
    (void)effect;
    return cause->row.severity == SEVERITY_CRITICAL;
}

const Rule rule_stuck_retry = {
    .name = "stuck_retry",
    .mark = "STUCK",
    .meaning = "A retried job runs under an attempt number that is taken, so it can never end.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RUNNING) | NEEDS(WORKERS) | NEEDS(RECENT),
    .rises = true,
    .explains = {{.effect = &rule_stuck_retry, .common = SAME_FLEET},
                 {.effect = &rule_fleet_down, .common = SAME_FLEET, .only_if = kills_leaders},
                 {.effect = &rule_no_leader, .common = SAME_FLEET, .only_if = kills_leaders},
                 {.effect = &rule_ghost_worker, .common = SAME_QUEUE, .only_if = kills_leaders},
                 {.effect = &rule_worker_restarts, .common = SAME_FLEET, .only_if = kills_leaders},
                 {.effect = &rule_worker_lost, .common = SAME_FLEET, .only_if = kills_leaders},
                 {.effect = &rule_unserved, .common = SAME_FLEET, .only_if = kills_leaders},
                 {.effect = &rule_expired_lease, .common = SAME_FLEET, .only_if = kills_leaders},
                 {.effect = &rule_hung_job, .common = SAME_ACTOR},
                 {.effect = &rule_stuck_cancel, .common = SAME_ACTOR},
                 SLOTS_ARE_TAKEN(SAME_QUEUE, holds_the_slots)},
    .test = test,
};
