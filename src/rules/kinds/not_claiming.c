#include "rules/backlog.h"
#include "rules/kinds.h"

/* One job that is left behind is a strand. */
enum { FEWEST_JOBS = 2 };

static Pile unclaimed_jobs(const Trial *trial)
{
    Pile pile = {0};
    double held_s = threshold(trial, &held_seconds);
    Flows flows = queue_notes(trial->builder, trial->queue->row.key)->flows;
    for (size_t i = 0; i < flows.count; i++) {
        const FlowRow *flow = flows.items[i];
        if (limit_named(flow->limit) == LIMIT_UNKNOWN &&
            !(seconds_between(flow->last_claim_at, trial->builder->now) <= held_s))
            pile_add(&pile, flow->backlog, flow->oldest_at);
    }
    return pile;
}

static void test(const Trial *trial)
{
    Backlog backlog = backlog_of_queue(trial->builder, trial->queue->row.key);
    const CapacityRow *row = backlog.capacity;
    Pile due = unclaimed_jobs(trial);
    double free_slots = row->workers * row->slots_per_worker - row->jobs_held;
    if (due.count < FEWEST_JOBS || !(free_slots >= 1) || !pile_is_held(trial, &due))
        return;
    bool is_overdue = seconds_between(due.oldest, trial->builder->now) > row->goal_s;
    Claim claim = {.severity = is_overdue ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                   .since = due.oldest,
                   .action = "read its workers' logs for dispatch errors, then restart them"};
    raise_finding(trial, claim, "%s with free slots, %s due and none claimed, oldest %s",
                  format_quantity(row->workers, "worker").text, format_count(due.count).text,
                  pile_age(trial, &due).text);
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
                 {.effect = &rule_backlog_full, .common = SAME_QUEUE},
                 {.effect = &rule_runaway_cron, .common = SAME_QUEUE},
                 {.effect = &rule_cron_lag, .common = SAME_QUEUE}},
    .test = test,
};
