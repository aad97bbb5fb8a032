#include "rules/kinds.h"

#include "base/text.h"
#include "rules/failures.h"
#include "rules/usual.h"

/* At its raised rate, a stream stays clean for so many failures' worth of time once in 20,000. */
enum { MISSED_FAILURES = 10 };

typedef struct {
    Instant since;
    Map counts; /* of each error class: before, and since */
} ErrorCounts;

static void count_errors(const Entry *entry, void *context)
{
    ErrorCounts *errors = context;
    if (!*entry->series.error_class)
        return;
    double *counts =
        map_obtain_text(&errors->counts, entry->series.error_class, 2 * sizeof *counts);
    Totals totals = {0};
    entry_add_to(entry, &totals, INSTANT_PAST, INSTANT_FUTURE, &(Measures){0});
    counts[totals.last_failed_at >= errors->since] += count_failed_runs(&entry->series, &totals);
}

static const char *describe_main_error(const RuleContext *context, const Baseline *baseline,
                                       Instant since)
{
    ErrorCounts errors = {.since = since};
    baseline_visit(baseline, INSTANT_PAST, INSTANT_FUTURE, count_errors, &errors);
    const char *text = "";
    double most = 0;
    EACH (const MapEntry, entry, errors.counts.entries) {
        const double *counts = entry->record;
        if (counts[1] <= most)
            continue;
        most = counts[1];
        /* The first few may come just before the step in which the rise shows. */
        bool is_new = counts[0] < fmin(counts[1] / 10, 3);
        text = rule_printf(context, ", most with %s%s", is_new ? "the new error " : "", entry->key);
    }
    map_free(&errors.counts);
    return text;
}

static bool is_named_already(const RuleContext *context)
{
    const char *actor = context->subject->key;
    return standing_finding(context->builder, &rule_failing_actor, actor) ||
           (standing_finding(context->builder, &rule_failure_storm, actor) &&
            !retries_are_usual(context));
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const Baseline *baseline = context->notes->baseline;
    if (measure_between(baseline, share_of_failures, builder->now - DAY, INSTANT_FUTURE).amount ==
        0)
        return;
    if (is_named_already(context) || !need_baseline(context))
        return;
    Deviation rise = deviation_of(builder, baseline, SERIES_SHARE, share_of_failures);
    if (!rise.is_unusual)
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .since = rise.since,
                          .action =
                              "find what changed and roll it back, then retry the failed jobs"};
    FailedJobs failed = failed_jobs_since(context, rise.since, count_failed_runs, &draft);
    double gap_s = seconds_between(failed.jobs.oldest, failed.last_at) / failed.jobs.count;
    double calm_s = seconds_between(failed.last_at, builder->now);
    /* The same holds for a burst of failures after which no job has come. */
    if (failed.jobs.count < 2 ||
        calm_s > fmax(MISSED_FAILURES * gap_s, seconds_between(0, RECENT_SPAN)))
        return;
    draft.jobs = &failed.jobs;
    double share = rise.after.amount / rise.after.weight;
    Totals calm =
        baseline_totals(baseline, instant_plus(failed.last_at, 1), INSTANT_FUTURE, (Measures){0});
    double successes = (double)calm.outcomes[OUTCOME_SUCCEEDED];
    const char *opening =
        note_recovery(&draft, totals_failures(&calm) == 0 &&
                                  log_likelihood_ratio(0, successes, share) > RECOVERY_EVIDENCE);
    raise_finding(context, draft, "%s%s of %s jobs failed for good, usually %s%s", opening,
                  format_percent(share).text, format_count(rise.after.weight).text,
                  rise.usual > 0 ? format_percent(rise.usual).text : "none",
                  describe_main_error(context, baseline, rise.since));
}

const Rule rule_failure_rise = {
    .name = "failure_rise",
    .mark = "FAILING",
    .meaning = "Far more of an actor's jobs fail for good than usually do.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RECENT) | NEEDS(FINISHED),
    .marks_failures = true,
    .test = test,
};
