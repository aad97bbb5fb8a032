#include "rules/backlog.h"
#include "rules/kinds.h"

static bool is_at_cap(const ActorLoadRow *load)
{
    return limit_named(load->limit) == LIMIT_ACTOR_CAP;
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *load = largest_load(context, is_at_cap);
    if (!load)
        return;
    Backlog backlog = backlog_of_load(context->builder, load);
    if (backlog_is_held(context, &backlog))
        raise_for_backlog(context, &backlog, backlog_severity(context, &backlog));
}

const Rule rule_saturated_actor = {
    .name = "saturated_actor",
    .mark = "AT-CAP",
    .meaning = "An actor's cap holds its jobs back.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS_BACKLOG,
    .rises = true,
    .explains = {{.effect = &rule_budget_burn, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 {.effect = &rule_starved, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE, .only_if = limits_the_queue},
                 {.effect = &rule_runaway_cron, .common = SAME_ACTOR},
                 {.effect = &rule_cron_lag, .common = SAME_ACTOR}},
    .test = test,
};
