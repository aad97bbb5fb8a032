#include "rules/kinds.h"

#include "rules/failures.h"
#include "rules/usual.h"

static const Threshold retry_jobs = {"retry_jobs", 25,
                                     .help = "the fewest jobs between retries that are a backlog"};
static const Threshold retry_share = {
    "retry_share", 0.25, .is_share = true,
    .help = "and their least share of the actor's attempts in 5 minutes"};

/* Fresh jobs may succeed all along, so only the retries show whether the sleepers will. */
static bool retries_succeed(const RuleContext *context, const ActorNotes *notes)
{
    if (is_recovering(notes->tries.items, notes->tries.count, context->builder->now))
        return true;
    int successes = 0;
    for (size_t i = notes->tries.count; i-- > 0 && !notes->tries.items[i]->failed;)
        successes += notes->tries.items[i]->succeeded && notes->tries.items[i]->number > 1;
    return successes >= 3;
}

static const char *latest_error(const ActorNotes *notes)
{
    if (notes->top_error)
        return notes->top_error->error_class;
    EACH (const WaitingGroup *const, group, notes->groups)
        if ((*group)->delay == DELAY_RETRY)
            return (*group)->error_class;
    return NULL;
}

static void test(const RuleContext *context)
{
    const ActorNotes *notes = context->notes;
    const JobCount *sleeping = &notes->retrying;
    if (sleeping->count == 0 ||
        sleeping->count < threshold_with_hysteresis(context, &retry_jobs, SEVERITY_INFO) ||
        sleeping->count < threshold_with_hysteresis(context, &retry_share, SEVERITY_INFO) *
                              (notes->recent_attempts - notes->recent_failures.count))
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .since = sleeping->oldest,
                          .jobs = sleeping,
                          .action = "fix what they fail on, before they use up their attempts"};
    double longest_life_s = context->notes->baseline->longest_life_s;
    draft.is_as_usual = retries_are_usual(context) &&
                        seconds_between(sleeping->oldest, context->builder->now) <= longest_life_s;
    name_latest_failures(&draft, notes);
    const char *opening = note_recovery(&draft, retries_succeed(context, notes));
    const char *error = latest_error(notes);
    raise_finding(context, draft, "%s%s between retries, oldest %s%s%s", opening,
                  format_quantity(sleeping->count, "job").text,
                  job_count_age(context, sleeping).text, error ? ", after " : "",
                  error ? error : "");
}

const Rule rule_retry_backlog = {
    .name = "retry_backlog",
    .mark = "RETRYING",
    .meaning = "Many of an actor's jobs sleep between retries.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(RECENT),
    .marks_failures = true,
    .thresholds = {&retry_jobs, &retry_share},
    .explains = {{.effect = &rule_failing_actor, .common = SAME_ACTOR}},
    .test = test,
};
