#include "analysis/forecast/remedy.h"
#include "rules/backlog.h"
#include "rules/kinds.h"

static bool is_at_cap(const FlowRow *flow)
{
    return limit_named(flow->limit) == LIMIT_ACTOR_CAP;
}

static Prescription prescribe_for(const Trial *trial, const Backlog *backlog)
{
    Snapshot *snapshot = trial->builder->snapshot;
    CapacityRow present = *backlog->capacity;
    present.goal_s = threshold(trial, &goal_seconds);
    Scenario scenario = scenario_of(&present, queue_notes(trial->builder, present.row.key)->flows);
    Prescription made =
        prescribe(&scenario, LIMIT_ACTOR_CAP, backlog->flow, snapshot, &snapshot->arena);
    scenario_free(&scenario);
    return made;
}

static void test(const Trial *trial)
{
    const FlowRow *flow = largest_flow(trial, is_at_cap);
    if (!flow)
        return;
    Backlog backlog = backlog_of_flow(trial->builder, flow);
    if (!backlog_is_held(trial, &backlog))
        return;
    Pile jobs = pile_of_flow(trial, flow);
    Claim claim = {.severity = backlog_severity(trial, &backlog),
                   .since = backlog.since,
                   .action = advice_without_remedy(&backlog, backlog_severity(trial, &backlog)),
                   .jobs = &jobs};
    Prescription made = {0};
    if (claim.severity > SEVERITY_INFO && backlog.outlook != OUTLOOK_UNKNOWN)
        made = prescribe_for(trial, &backlog);
    if (made.advice)
        claim.action = made.advice;
    FindingRow *finding = raise_finding(trial, claim, "%s", backlog_evidence(trial, &backlog));
    if (made.advice)
        finding->remedy = made.remedy;
}

const Rule rule_saturated_actor = {
    .name = "saturated_actor",
    .mark = "AT-CAP",
    .meaning = "An actor's cap holds its jobs back.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS_BACKLOG,
    .rises = true,
    .explains = {{.effect = &rule_starved, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE, .only_if = limits_the_queue}},
    .test = test,
};
