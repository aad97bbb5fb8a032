#include "rules/kinds.h"

#include "rules/failures.h"
#include "rules/usual.h"

static const Threshold failing_attempts = {
    "failing_attempts", 3, .help = "the fewest failures in a row that make an actor failing"};

/* A short streak may only be a moment's trouble, which its retries will outlast. */
#define SHORTEST_STREAK_S 30
enum { LONG_STREAK = 10 };

/* The failures since the last success, or before the latest successes. */
typedef struct {
    JobCount attempts;
    double jobs;
    Instant last_at;
    const char *error_class;
    double successes_since;
    Instant last_success_at; /* before it, or none */
} Streak;

static Streak recent_streak(const Builder *builder, const ActorNotes *notes)
{
    Streak streak = {.last_success_at = INSTANT_NONE};
    Map jobs = {0};
    for (size_t i = notes->tries.count; i-- > 0 && streak.last_success_at == INSTANT_NONE;) {
        const Attempt *attempt = notes->tries.items[i];
        if (attempt->succeeded && streak.attempts.count > 0)
            streak.last_success_at = attempt->finished_at;
        streak.successes_since += attempt->succeeded && streak.attempts.count == 0;
        if (attempt->ending != ENDED_FAILED)
            continue;
        if (streak.attempts.count == 0) {
            streak.last_at = attempt->finished_at;
            streak.error_class = attempt->error_class;
        }
        job_count_add_from(builder, &streak.attempts, attempt->queue, attempt->count,
                           attempt->finished_at);
        if (++*(int *)map_obtain(&jobs, &attempt->job, sizeof attempt->job, sizeof(int)) == 1)
            streak.jobs += attempt->count;
    }
    map_free(&jobs);
    return streak;
}

/* The jobs that have failed for good since then, and those that wait for a retry. */
static Streak streak_since(const RuleContext *context, Instant success_at, FindingDraft *draft)
{
    const Builder *builder = context->builder;
    FailedJobs failed =
        failed_jobs_since(context, instant_plus(success_at, 1), count_failed_runs, draft);
    Streak streak = {.attempts = failed.jobs,
                     .jobs = failed.jobs.count,
                     .last_at = failed.last_at,
                     .error_class = failed.error_class,
                     .last_success_at = success_at};
    streak.attempts.count += failed.retries;
    EACH (const WaitingGroup *const, each, context->notes->groups) {
        const WaitingGroup *group = *each;
        if (group->delay != DELAY_RETRY || group->first_created_at <= success_at)
            continue;
        job_count_add_from(builder, &streak.attempts, group->queue,
                           group->count + group->most_tries - 1, group->first_created_at);
        streak.jobs += group->count;
        streak.last_at = builder->now;
        streak.error_class = group->error_class;
    }
    return streak;
}

/* Successes in the last few minutes make it a recovery, so the one before them bounds it. */
static Instant success_before(const Builder *builder, const Baseline *baseline,
                              const Streak *recent)
{
    if (recent->successes_since == 0)
        return baseline->last_success_at;
    Totals before =
        baseline_totals(baseline, INSTANT_PAST, builder->now - RECENT_SPAN, (Measures){0});
    return before.outcomes[OUTCOME_SUCCEEDED] > 0 ? before.last_succeeded_at : INSTANT_NONE;
}

/* It spares the walk over its history for an actor whose last jobs before the recent span
 * succeeded. */
static bool may_have_older_failures(const Builder *builder, const Baseline *baseline)
{
    for (size_t i = baseline->steps.count; i-- > 0;) {
        const BaselineStep *step = &baseline->steps.items[i];
        if (step->failed > 0)
            return true;
        if (step->succeeded > 0 && step->to < builder->now - RECENT_SPAN)
            break;
    }
    return false;
}

/* The actor's share of failures outside the streak, by attempts or by jobs. */
static double usual_chance(const ActorNotes *notes, const Baseline *baseline, const Streak *streak)
{
    double in_streak = streak->attempts.count;
    Point all = measure_between(baseline, share_of_failures, INSTANT_PAST, INSTANT_FUTURE);
    double of_attempts =
        ratio_of(notes->recent_failures.count - in_streak, notes->recent_attempts - in_streak);
    double of_jobs = ratio_of(all.amount - streak->jobs, all.weight - streak->jobs);
    return fmax(fmax(of_attempts, of_jobs), fmax(baseline->retry_share, 1e-9));
}

static bool is_telling(const RuleContext *context, const Baseline *baseline, const Streak *streak)
{
    Instant now = context->builder->now;
    double attempts = streak->attempts.count;
    /* One job with a bad payload fails each time, so its retries say less than other jobs do. */
    double weight =
        streak->last_success_at == INSTANT_NONE ? attempts : (streak->jobs + attempts) / 2;
    if (weight == 0 || weight < threshold(context, &failing_attempts) ||
        streak->attempts.oldest <= streak->last_success_at)
        return false;
    if (attempts < LONG_STREAK && seconds_between(streak->attempts.oldest, now) < SHORTEST_STREAK_S)
        return false;
    /* It is over once its next attempt is long overdue. */
    double gap_s =
        seconds_between(streak->attempts.oldest, streak->last_at) / MAX(streak->jobs - 1, 1);
    if (seconds_between(streak->last_at, now) > MAX(seconds_between(0, HOUR), 2 * gap_s))
        return false;
    const ActorNotes *notes = context->notes;
    return was_raised(context, SEVERITY_WARNING) ||
           log_likelihood_ratio(weight, weight, usual_chance(notes, baseline, streak)) >
               ALARM_EVIDENCE;
}

/* The recent attempts and the history each see a part of it, and the larger part stands. */
static Streak find_streak(const RuleContext *context, const Baseline *baseline, FindingDraft *draft)
{
    const Builder *builder = context->builder;
    const ActorNotes *notes = context->notes;
    Streak recent = recent_streak(builder, notes);
    name_latest_failures(draft, notes);
    if (recent.last_success_at != INSTANT_NONE ||
        !(recent.jobs + notes->retrying.count > 0 || may_have_older_failures(builder, baseline)))
        return recent;
    recent.last_success_at = success_before(builder, baseline, &recent);
    Streak whole = streak_since(context, recent.last_success_at, draft);
    whole.successes_since = recent.successes_since;
    return whole.attempts.count > recent.attempts.count ? whole : recent;
}

static void test(const RuleContext *context)
{
    const Baseline *baseline = context->notes->baseline;
    FindingDraft draft = {.severity = SEVERITY_WARNING};
    Streak streak = find_streak(context, baseline, &draft);
    if (!is_telling(context, baseline, &streak)) {
        if (baseline->last_success_at < context->builder->now - HOUR && streak.successes_since == 0)
            need_baseline(context);
        return;
    }
    draft.since = streak.attempts.oldest;
    draft.jobs = &streak.attempts;
    draft.symptom = streak.error_class;
    advise_fix_or_pause(context, &draft);
    const char *opening = note_recovery(&draft, streak.successes_since > 0);
    const char *error = streak.error_class && *streak.error_class
                            ? rule_printf(context, ", last with %s", streak.error_class)
                            : "";
    raise_finding(context, draft, "%s%s in a row failed%s, the first %s ago", opening,
                  format_quantity(streak.attempts.count, "attempt").text, error,
                  job_count_age(context, &streak.attempts).text);
}

const Rule rule_failing_actor = {
    .name = "failing_actor",
    .mark = "FAILING",
    .meaning = "All of an actor's latest attempts failed.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(RECENT) | NEEDS(FINISHED),
    .marks_failures = true,
    .common_action = CHECK_WHAT_THEY_SHARE,
    .thresholds = {&failing_attempts},
    .test = test,
};
