#include "rules/kinds.h"

static const Threshold lease_expired_seconds = {"lease_expired_seconds", 60,
                                                .help = "how long a lease may have been expired"};

static void test(const RuleContext *context)
{
    JobCount expired = {0};
    EACH (const RunningJob *const, job, context->notes->running)
        if (!(*job)->cancelling &&
            seconds_between((*job)->lease_expires_at, context->builder->facts->heard_at) >
                threshold(context, &lease_expired_seconds))
            job_count_add_from(context->builder, &expired, (*job)->queue, 1,
                               (*job)->lease_expires_at);
    if (expired.count == 0)
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .since = expired.oldest,
                          .action = "check its worker and the leader",
                          .jobs = &expired};
    raise_finding(context, draft, "%s expired, up to %s ago",
                  format_quantity(expired.count, "lease").text,
                  job_count_age(context, &expired).text);
}

const Rule rule_expired_lease = {
    .name = "expired_lease",
    .mark = "EXPIRED",
    .meaning = "A running job's lease has run out.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RUNNING),
    .thresholds = {&lease_expired_seconds},
    .rises = true,
    .explains = {SLOTS_ARE_TAKEN(SAME_QUEUE, holds_the_slots)},
    .test = test,
};
