#include "rules/kinds.h"

static void test(const RuleContext *context)
{
    const ActorRow *actor = context->actor;
    const JobCount *waiting = &context->notes->waiting;
    if (actor_is_configured(actor) || waiting->count == 0)
        return;
    FindingDraft draft = {.severity = SEVERITY_CRITICAL,
                          .since = waiting->oldest,
                          .action = "deploy a worker that has it",
                          .jobs = waiting};
    raise_finding(context, draft, "no actor_config row, %s waiting",
                  format_count(waiting->count).text);
}

const Rule rule_unconfigured_actor = {
    .name = "unconfigured_actor",
    .mark = "NOCONFIG",
    .meaning = "Jobs wait for an actor that has no actor_config row.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(ACTORS),
    .explains = {{.effect = &rule_runaway_cron, .common = SAME_ACTOR},
                 {.effect = &rule_cron_lag, .common = SAME_ACTOR},
                 {.effect = &rule_starved, .common = SAME_QUEUE, .only_if = has_most_due_jobs},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE, .only_if = has_most_due_jobs}},
    .test = test,
};
