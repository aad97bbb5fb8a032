#include "rules/kinds.h"

#include "rules/failures.h"

static const Threshold lost_jobs_seconds = {"lost_jobs_seconds", 1800, .is_fleet_wide = true,
                                            .help = "how long lost jobs are reported"};

#define SAME_EVENT_S 120

static double count_lost(const Series *series, const Totals *totals)
{
    (void)series;
    return totals_lost(totals);
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    Instant from =
        builder->now - MIN((int64_t)threshold(context, &lost_jobs_seconds) * SECOND, DAY);
    if (context->notes->baseline->last_lost_at < from)
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING};
    FailedJobs lost = failed_jobs_since(context, from, count_lost, &draft);
    if (lost.jobs.count == 0)
        return;
    draft.since = lost.jobs.oldest;
    draft.jobs = &lost.jobs;
    draft.action = rule_printf(
        context, "TaskQ will not run them again; retry those that matter, such as job %s",
        draft.job_ids[0].text);
    draft.command =
        command_retry(builder->snapshot, draft.job_ids[0].text, &builder->snapshot->arena);
    const char *how = "crashed, abandoned or cancelled by a shutdown";
    if (lost.interrupted == 0)
        how = "crashed or abandoned";
    else if (lost.interrupted == lost.jobs.count)
        how = "cancelled by a shutdown";
    raise_finding(context, draft, "%s %s, the first %s ago",
                  format_quantity(lost.jobs.count, "job").text, how,
                  job_count_age(context, &lost.jobs).text);
}

/* One deploy or one death takes the jobs of many actors. */
static bool began_together(const Builder *builder, const FindingRow *cause,
                           const FindingRow *effect)
{
    (void)builder;
    return fabs(seconds_between(cause->since, effect->since)) < SAME_EVENT_S;
}

const Rule rule_jobs_lost = {
    .name = "jobs_lost",
    .mark = "LOST",
    .meaning = "Jobs crashed, were abandoned, or were cancelled by a shutdown.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(FINISHED),
    .rises = true,
    .thresholds = {&lost_jobs_seconds},
    .explains = {{.effect = &rule_jobs_lost, .common = SAME_FLEET, .only_if = began_together},
                 {.effect = &rule_failure_storm,
                  .common = SAME_ACTOR,
                  .only_if = fails_by_crashing}},
    .test = test,
};
