#include "rules/kinds.h"

#include "base/text.h"
#include "rules/backlog.h"
#include "rules/failures.h"
#include "rules/usual.h"

/* The leader sweeps every 30 s, so expiries that go on have shown within this. */
#define LATELY (10 * MINUTE)

static Point share_of_expiries(const BaselineStep *step)
{
    return (Point){step->expired, step->expired + step->failed + step->succeeded};
}

static double count_expired(const Series *series, const Totals *totals)
{
    return text_equal(series->error_class, EXPIRED_ERROR) ? (double)totals->outcomes[OUTCOME_FAILED]
                                                          : 0;
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const Baseline *baseline = context->notes->baseline;
    Point lately =
        measure_between(baseline, share_of_expiries, builder->now - LATELY, INSTANT_FUTURE);
    if (lately.amount == 0 || !need_baseline(context))
        return;
    Deviation rise = deviation_of(builder, baseline, SERIES_SHARE, share_of_expiries);
    Point earlier = measure_between(baseline, share_of_expiries, INSTANT_PAST, builder->now - HOUR);
    /* Losing most of the jobs is no habit, however long it has gone on. */
    bool is_usual =
        !rise.is_unusual && earlier.amount > 0 && rise.hour.amount < rise.hour.weight / 2;
    FindingDraft draft = {.severity = SEVERITY_WARNING, .is_as_usual = is_usual};
    Instant from = rise.is_unusual ? rise.since : builder->now - HOUR;
    FailedJobs expired = failed_jobs_since(context, from, count_expired, &draft);
    if (expired.jobs.count == 0)
        return;
    draft.since = expired.jobs.oldest;
    draft.jobs = &expired.jobs;
    const CapacityRow *queue =
        snapshot_find(builder->snapshot, TABLE_CAPACITY, job_count_main_queue(&expired.jobs));
    bool has_remedy = queue && queue->advice && !is_usual;
    draft.action =
        has_remedy ? queue->advice : "find why they wait, or give them a later schedule_to_close";
    FindingRow *finding = raise_finding(
        context, draft, "%s passed their deadline while waiting, %s of those that ended lately",
        format_quantity(expired.jobs.count, "job").text,
        format_percent(lately.amount / lately.weight).text);
    if (has_remedy)
        finding->remedy = queue->remedy;
}

const Rule rule_jobs_expiring = {
    .name = "jobs_expiring",
    .mark = "EXPIRING",
    .meaning = "Jobs pass their deadline before a worker takes them.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(FINISHED),
    .rises = true,
    .explains = {{.effect = &rule_saturated_actor, .common = SAME_ACTOR},
                 QUEUE_IS_BEHIND(SAME_QUEUE, has_most_due_jobs)},
    .test = test,
};
