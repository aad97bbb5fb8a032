#include "rules/kinds.h"

static void test(const RuleContext *context)
{
    const ActorRow *actor = context->actor;
    const JobCount *due = &context->notes->due;
    if (!actor_is_paused(actor) || due->count == 0)
        return;
    FindingDraft draft = {.severity = SEVERITY_INFO,
                          .since = due->oldest,
                          .action = "raise its cap when the pause should end",
                          .jobs = due};
    raise_finding(context, draft, "paused by a cap of 0, %s due", format_count(due->count).text);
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
