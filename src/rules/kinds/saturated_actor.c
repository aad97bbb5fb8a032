#include "rules/kinds.h"

static void test(const Trial *trial)
{
    const ActorRow *actor = trial->actor;
    const Pile *due = &actor_notes(trial->builder, actor->row.key)->due;
    if (!actor_is_at_cap(actor) || !pile_is_held(trial, due))
        return;
    Claim claim = {.severity = SEVERITY_WARNING,
                   .since = due->oldest,
                   .action = "raise the cap; workers may not help",
                   .jobs = due};
    raise_finding(trial, claim, "at its cap of %s, %s running, %s due, oldest %s",
                  format_count(actor->max_concurrent).text, format_count(actor->running).text,
                  format_count(due->count).text, pile_age(trial, due).text);
}

const Rule rule_saturated_actor = {
    .name = "saturated_actor",
    .mark = "AT-CAP",
    .meaning = "An actor runs at its cap while its jobs wait.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(ACTORS),
    .explains = {{.effect = &rule_slow_drain, .common = SAME_QUEUE, .only_if = has_most_due_jobs}},
    .test = test,
};
