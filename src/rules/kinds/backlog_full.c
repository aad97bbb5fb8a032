#include "rules/kinds.h"

static const Threshold full_share = {"full_share", 0.8, .is_share = true,
                                     .help = "the share of max_pending that is a warning"};

/* Refusals keep the backlog at the limit, less what was claimed since the last enqueue. */
#define AT_LIMIT 0.95
#define STILL_AT_LIMIT 0.85

static void test(const RuleContext *context)
{
    const ActorRow *actor = context->actor;
    const ActorNotes *notes = context->notes;
    double share = ratio_of(actor->backlog, actor->max_pending);
    /* A limit of 1 is how duplicates are dropped on purpose. */
    if (!(share >= threshold_with_hysteresis(context, &full_share, SEVERITY_WARNING)) ||
        (actor->max_pending == 1 && !job_count_is_held(context, &notes->due)))
        return;
    double full_from = was_raised(context, SEVERITY_CRITICAL) ? STILL_AT_LIMIT : AT_LIMIT;
    /* Armed jobs stay where they are, so they refuse nothing short of the limit itself. */
    bool is_full = share >= (notes->due.count > 0 ? full_from : 1);
    FindingDraft draft = {.severity = is_full ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          .since = INSTANT_NONE,
                          .jobs = &notes->waiting};
    draft.action =
        notes->due.count > actor->backlog / 2
            ? "work it off faster, or raise max_pending; refused jobs leave no trace"
            : "raise max_pending, as its jobs are not due yet; refused jobs leave no trace";
    raise_finding(context, draft, "%s waiting of at most %s, new jobs %s refused",
                  format_count(actor->backlog).text, format_count(actor->max_pending).text,
                  is_full ? "are" : "will soon be");
}

const Rule rule_backlog_full = {
    .name = "backlog_full",
    .mark = "FULL",
    .meaning = "An actor is at or near max_pending, where new jobs are refused.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(ACTORS),
    .rises = true,
    .borrows_remedy = true,
    .thresholds = {&full_share},
    .explains = {{.effect = &rule_saturated_actor, .common = SAME_ACTOR},
                 QUEUE_IS_BEHIND(SAME_QUEUE, has_most_due_jobs)},
    .test = test,
};
