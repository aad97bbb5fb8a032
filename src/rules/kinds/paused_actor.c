#include "rules/kinds.h"

static void test(const Trial *trial)
{
    const ActorRow *actor = trial->actor;
    const Pile *due = &actor_notes(trial->builder, actor->row.key)->due;
    if (!actor_is_paused(actor) || due->count == 0)
        return;
    Claim claim = {.severity = SEVERITY_INFO,
                   .since = due->oldest,
                   .action = "raise its cap when the pause should end",
                   .jobs = due};
    raise_finding(trial, claim, "paused by a cap of 0, %s due", format_count(due->count).text);
}

const Rule rule_paused_actor = {
    .name = "paused_actor",
    .mark = "CAP-0",
    .meaning = "An actor with due jobs is paused by a cap of 0.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(ACTORS),
    .explains = {{.effect = &rule_runaway_cron, .common = SAME_ACTOR},
                 {.effect = &rule_cron_lag, .common = SAME_ACTOR}},
    .test = test,
};
