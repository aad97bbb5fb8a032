#include "rules/backlog.h"
#include "rules/kinds.h"

static bool is_throttled(const ActorLoadRow *load)
{
    Limit limit = limit_named(load->limit);
    return limit == LIMIT_RATE_LIMIT || limit == LIMIT_RESERVATION;
}

static const char *advice_on(const RuleContext *context, const Backlog *backlog)
{
    double goal_s = threshold(context, &goal_seconds);
    double wanted_per_s = backlog->arrivals_per_s + backlog->jobs / goal_s;
    if (backlog->limit == LIMIT_RESERVATION || backlog->clears_in_s <= goal_s)
        return NULL;
    return rule_printf(context, "raise that limit to %s: clear in %s; more workers will not help",
                       format_rate(wanted_per_s).text, format_duration(goal_s).text);
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *load = largest_load(context, is_throttled);
    if (!load)
        return;
    Backlog backlog = backlog_of_load(context->builder, load);
    if (!backlog_is_held(context, &backlog))
        return;
    Severity severity = backlog_severity(context, &backlog);
    /* Held jobs take no turns, so however fast the others go, the oldest may never. */
    if (load->oldest_s > threshold(context, &goal_seconds))
        severity = MAX(severity, SEVERITY_WARNING);
    backlog.advice = advice_on(context, &backlog);
    FindingRow *finding = raise_for_backlog(context, &backlog, severity);
    if (finding->row.severity > SEVERITY_INFO &&
        (backlog.outlook == OUTLOOK_DRAINING || backlog.outlook == OUTLOOK_GROWING))
        finding->evidence = rule_printf(context, "%s, oldest %s", finding->evidence,
                                        format_duration(load->oldest_s).text);
}

const Rule rule_rate_limited = {
    .name = "rate_limited",
    .mark = "LIMITED",
    .meaning = "A rate limit or a reservation keeps putting an actor's jobs off.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS_BACKLOG,
    .rises = true,
    .explains = {{.effect = &rule_budget_burn, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 {.effect = &rule_starved, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 JOBS_PILE_UP(SAME_ACTOR)},
    .test = test,
};
