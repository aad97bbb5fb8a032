#include "rules/kinds.h"

static const Threshold storm_attempts = {
    "storm_attempts", 20, .help = "the fewest attempts in 5 minutes that can be a storm"};
static const Threshold storm_share = {"storm_share", 0.2, .is_share = true,
                                      .help = "the failed share that is a storm"};
static const Threshold storm_critical_share = {"storm_critical_share", 0.5, .is_share = true,
                                               .help = "the failed share that is critical"};

static void test(const Trial *trial)
{
    const ActorNotes *notes = actor_notes(trial->builder, trial->subject->key);
    const Pile *failures = &notes->recent_failures;
    double share = ratio_of(failures->count, (double)notes->tries.count);
    if (!notes->top_error || (double)notes->tries.count < threshold(trial, &storm_attempts) ||
        share < threshold(trial, &storm_share))
        return;
    bool critical = share >= threshold(trial, &storm_critical_share);
    Claim claim = {.severity = critical ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                   .since = failures->oldest,
                   .action = "fix or pause it",
                   .jobs = failures};
    raise_finding(trial, claim, "%s of %s attempts failed in 5m, most often with %s",
                  format_percent(share).text, format_count((double)notes->tries.count).text,
                  notes->top_error->error_class);
}

const Rule rule_failure_storm = {
    .name = "failure_storm",
    .mark = "FAILING",
    .meaning = "Many of an actor's attempts failed in the last 5 minutes.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RECENT),
    .marks_failures = true,
    .thresholds = {&storm_attempts, &storm_share, &storm_critical_share},
    .test = test,
};
