#include "rules/kinds.h"

#include "rules/backlog.h"
#include "rules/failures.h"
#include "rules/usual.h"

static const Threshold storm_attempts = {
    "storm_attempts", 20, .help = "the fewest attempts in 5 minutes that can be a storm"};
static const Threshold storm_share = {"storm_share", 0.2, .is_share = true,
                                      .help = "the failed share that is a storm"};
static const Threshold storm_critical_share = {"storm_critical_share", 0.5, .is_share = true,
                                               .help = "the failed share that is critical"};

static void test(const RuleContext *context)
{
    const ActorNotes *notes = context->notes;
    const JobCount *failures = &notes->recent_failures;
    double share = ratio_of(failures->count, notes->recent_attempts);
    if (!notes->top_error ||
        notes->recent_attempts <
            threshold_with_hysteresis(context, &storm_attempts, SEVERITY_INFO) ||
        share < threshold_with_hysteresis(context, &storm_share, SEVERITY_INFO))
        return;
    bool critical =
        share >= threshold_with_hysteresis(context, &storm_critical_share, SEVERITY_CRITICAL);
    FindingDraft draft = {.severity = critical ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          .since = failures->oldest,
                          .jobs = failures,
                          .symptom = notes->top_error->error_class,
                          .is_as_usual = retries_are_usual(context)};
    advise_fix_or_pause(context, &draft);
    name_latest_failures(&draft, notes);
    const char *opening = note_recovery(
        &draft, is_recovering(notes->tries.items, notes->tries.count, context->builder->now));
    raise_finding(context, draft, "%s%s of %s attempts failed in 5m, most often with %s", opening,
                  format_percent(share).text, format_count(notes->recent_attempts).text,
                  notes->top_error->error_class);
}

static bool takes_schedule_along(const Builder *builder, const FindingRow *storm,
                                 const FindingRow *schedule)
{
    return schedule->job_ids.count > 0 && !fires_are_the_failures(builder, schedule, storm);
}

/* More capacity would only use up the waiting jobs' attempts sooner. */
static bool fails_the_backlog(const Builder *builder, const FindingRow *storm,
                              const FindingRow *effect)
{
    return storm->row.severity == SEVERITY_CRITICAL &&
           (effect->row.actor || has_most_backlog(builder, storm, effect));
}

const Rule rule_failure_storm = {
    .name = "failure_storm",
    .mark = "FAILING",
    .meaning = "Many of an actor's attempts failed in the last 5 minutes.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RECENT),
    .marks_failures = true,
    .common_action = CHECK_WHAT_THEY_SHARE,
    .thresholds = {&storm_attempts, &storm_share, &storm_critical_share},
    .explains =
        {{.effect = &rule_failing_actor, .common = SAME_ACTOR},
         {.effect = &rule_retry_backlog, .common = SAME_ACTOR},
         {.effect = &rule_slowdown, .common = SAME_ACTOR, .only_if = fails_the_backlog},
         {.effect = &rule_saturated_actor, .common = SAME_ACTOR, .only_if = fails_the_backlog},
         QUEUE_IS_BEHIND(SAME_QUEUE, fails_the_backlog),
         {.effect = &rule_cron_failing, .common = SAME_ACTOR, .only_if = takes_schedule_along}},
    .test = test,
};
