#include "rules/backlog.h"
#include "rules/kinds.h"

/* One job that is left behind is a strand. */
enum { FEWEST_JOBS = 2 };

static JobCount unclaimed_jobs(const RuleContext *context)
{
    JobCount counted = {0};
    double held_s = threshold(context, &held_seconds);
    ActorLoads loads = queue_notes(context->builder, context->queue->row.key)->loads;
    for (size_t i = 0; i < loads.count; i++) {
        const ActorLoadRow *load = loads.items[i];
        if (limit_named(load->limit) == LIMIT_UNKNOWN &&
            !(seconds_between(load->last_claim_at, context->builder->now) <= held_s))
            job_count_add(&counted, load->backlog, load->oldest_at);
    }
    return counted;
}

static void test(const RuleContext *context)
{
    Backlog backlog = backlog_of_queue(context->builder, context->queue->row.key);
    const CapacityRow *row = backlog.capacity;
    JobCount due = unclaimed_jobs(context);
    double free_slots = row->workers * row->slots_per_worker - row->jobs_held;
    if (due.count < FEWEST_JOBS || !(free_slots >= 1) || !job_count_is_held(context, &due))
        return;
    bool is_overdue = seconds_between(due.oldest, context->builder->now) > row->goal_s;
    FindingDraft draft = {.severity = is_overdue ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          .since = due.oldest,
                          .action =
                              "read its workers' logs for dispatch errors, then restart them"};
    raise_finding(context, draft, "%s with free slots, %s due and none claimed, oldest %s",
                  format_quantity(row->workers, "worker").text, format_count(due.count).text,
                  job_count_age(context, &due).text);
}

const Rule rule_not_claiming = {
    .name = "not_claiming",
    .mark = "NOCLAIM",
    .meaning = "Live workers have free slots, and do not claim the jobs that wait.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_BACKLOG | NEEDS(QUEUES),
    .rises = true,
    .explains = {{.effect = &rule_starved, .common = SAME_QUEUE},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE},
                 {.effect = &rule_strand, .common = SAME_QUEUE},
                 {.effect = &rule_idle_worker, .common = SAME_QUEUE},
                 JOBS_PILE_UP(SAME_QUEUE)},
    .test = test,
};
