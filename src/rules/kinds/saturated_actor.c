#include "analysis/forecast/remedy.h"
#include "rules/backlog.h"
#include "rules/kinds.h"

static bool is_at_cap(const ActorLoadRow *flow)
{
    return limit_named(flow->limit) == LIMIT_ACTOR_CAP;
}

static Advice advise_for(const RuleContext *context, const Backlog *backlog)
{
    Snapshot *snapshot = context->builder->snapshot;
    CapacityRow present = *backlog->capacity;
    present.goal_s = threshold(context, &goal_seconds);
    Scenario scenario =
        scenario_of(&present, queue_notes(context->builder, present.row.key)->flows);
    Advice made = advise(&scenario, LIMIT_ACTOR_CAP, backlog->flow, snapshot, &snapshot->arena);
    scenario_free(&scenario);
    return made;
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *flow = largest_flow(context, is_at_cap);
    if (!flow)
        return;
    Backlog backlog = backlog_of_flow(context->builder, flow);
    if (!backlog_is_held(context, &backlog))
        return;
    JobCount jobs = job_count_of_flow(context, flow);
    FindingDraft draft = {.severity = backlog_severity(context, &backlog),
                          .since = backlog.since,
                          .action =
                              advice_without_remedy(&backlog, backlog_severity(context, &backlog)),
                          .jobs = &jobs};
    Advice made = {0};
    if (draft.severity > SEVERITY_INFO && backlog.outlook != OUTLOOK_UNKNOWN)
        made = advise_for(context, &backlog);
    if (made.advice)
        draft.action = made.advice;
    FindingRow *finding = raise_finding(context, draft, "%s", backlog_evidence(context, &backlog));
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
