#include "rules/kinds.h"

static const Threshold promotion_late_seconds = {
    "promotion_late_seconds", 60, .help = "how far past its time an armed job may be"};

static void test(const RuleContext *context)
{
    const QueueNotes *notes = queue_notes(context->builder, context->subject->key);
    const JobCount *armed = &notes->overdue_armed;
    double late_s =
        armed->count > 0 ? seconds_between(armed->oldest, context->builder->facts->heard_at) : 0;
    if (late_s > threshold(context, &promotion_late_seconds))
        raise_finding(context,
                      (FindingDraft){.severity = SEVERITY_WARNING,
                                     .since = armed->oldest,
                                     .action = "check the leader's log"},
                      "%s past due, by up to %s", format_quantity(armed->count, "armed job").text,
                      format_duration(late_s).text);
}

const Rule rule_promotion_stalled = {
    .name = "promotion_stalled",
    .mark = "STALLED",
    .meaning = "An armed job is past its time, and is still not pending.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS(WAITING),
    .thresholds = {&promotion_late_seconds},
    .test = test,
};
