#include "rules/kinds.h"

#include "history/sampling.h"
#include "rules/failures.h"
#include "rules/usual.h"

static const Threshold far_future_multiple = {
    "far_future_multiple", 20,
    .help = "a job armed for this many times its actor's longest delay is far in the future"};

/* Nobody plans a campaign further ahead than this. */
#define IMPLAUSIBLE_DELAY (2 * (365 * DAY))

/* Most jobs are armed alike if their mean delay is this much of the longest. */
#define MOST_JOBS 0.8

typedef struct {
    JobCount jobs; /* aged from their creation */
    Instant last_created_at;
    Instant first_due_at;
    Instant last_due_at;
    double longest_s;
    Instant last_ordinary_at; /* when the last of the other waiting jobs was created */
} FarJobs;

static FarJobs jobs_armed_beyond(const RuleContext *context, double limit_s)
{
    FarJobs far = {.last_created_at = INSTANT_NONE,
                   .first_due_at = INSTANT_NONE,
                   .last_due_at = INSTANT_NONE,
                   .last_ordinary_at = INSTANT_NONE};
    EACH (const WaitingGroup *const, each, context->notes->groups) {
        const WaitingGroup *group = *each;
        /* A group may span more time than its jobs' delay, so its ends are compared in pairs. */
        double delay_s = fmin(seconds_between(group->first_created_at, group->first_scheduled_at),
                              seconds_between(group->last_created_at, group->last_scheduled_at));
        if (group->delay != DELAY_NONE)
            continue;
        if (!(delay_s > limit_s) || group->state == WAITING_DUE) {
            far.last_ordinary_at = instant_later(far.last_ordinary_at, group->last_created_at);
            continue;
        }
        job_count_add_from(context->builder, &far.jobs, group->queue, group->count,
                           group->first_created_at);
        far.last_created_at = instant_later(far.last_created_at, group->last_created_at);
        far.first_due_at = instant_earlier(far.first_due_at, group->first_scheduled_at);
        far.last_due_at = instant_later(far.last_due_at, group->last_scheduled_at);
        far.longest_s = fmax(far.longest_s, delay_s);
    }
    return far;
}

static Point delay_of(const BaselineStep *step)
{
    return (Point){step->delay_s, step->succeeded};
}

/* When the jobs that now come due began to be armed that far ahead, or none if they were not. */
static Instant armed_so_since(const Builder *builder, const Baseline *baseline,
                              const FarJobs *armed)
{
    Point last = baseline->steps.count > 0 ? delay_of(ARRAY_LAST(baseline->steps)) : (Point){0};
    if (!(last.amount > MOST_JOBS * armed->longest_s * last.weight))
        return INSTANT_NONE;
    Instant first_due_at = baseline_rise(baseline, SERIES_DURATION, delay_of).since;
    if (first_due_at < builder->now - DAY)
        return armed->jobs.oldest;
    return MIN(first_due_at - (int64_t)(armed->longest_s * (double)SECOND), armed->jobs.oldest);
}

static double longest_life_before(const Baseline *baseline, Instant end)
{
    Totals totals = baseline_totals(baseline, INSTANT_PAST, end, (Measures){0});
    totals_free(&totals);
    return totals.longest_life > 0 ? seconds_between(0, totals.longest_life) : NAN;
}

/* Jobs may be put off until the morning, unless they also ran at this time yesterday. */
static bool may_wait_for_morning(const Builder *builder, const Baseline *baseline,
                                 const FarJobs *far)
{
    Instant then = builder->now - DAY;
    bool come_due_together = seconds_between(far->first_due_at, far->last_due_at) <
                             seconds_between(far->jobs.oldest, far->last_created_at) / 2;
    return come_due_together && far->longest_s < seconds_between(0, DAY) &&
           measure_between(baseline, share_of_failures, then, then + SAMPLE_MARGIN).weight == 0;
}

/*
 * If only some producers have slipped, the ordinary jobs fell by about as many as are armed. A busy
 * actor's baseline soon loses the hour of that fall, and then has this hour of yesterday.
 */
static bool replace_some(const Builder *builder, const Baseline *baseline, const FarJobs *far)
{
    Instant start = far->jobs.oldest;
    Point before = measure_between(baseline, finished_rate, start - HOUR, start);
    Point after = measure_between(baseline, finished_rate, start, start + HOUR);
    if (before.weight == 0 || after.weight == 0) {
        Instant hour_ago = builder->now - HOUR;
        before = measure_between(baseline, finished_rate, hour_ago - DAY, builder->now - DAY);
        after = measure_between(baseline, finished_rate, MAX(hour_ago, start), INSTANT_FUTURE);
    }
    double fall_per_s = before.amount / before.weight - after.amount / after.weight;
    double armed_per_s = far->jobs.count / seconds_between(start, far->last_created_at);
    return fall_per_s > armed_per_s / 2 && fall_per_s < 2 * armed_per_s &&
           log_likelihood_ratio(after.amount, before.amount + after.amount,
                                after.weight / (before.weight + after.weight)) > ALARM_EVIDENCE;
}

/* A campaign is armed in one go, and a new kind of job beside the ordinary ones. A slip keeps
 * coming, and takes their place. */
static bool replace_ordinary_jobs(const Builder *builder, const Baseline *baseline,
                                  const FarJobs *far, double usual_s)
{
    Instant settled_at = far->jobs.oldest + RECENT_SPAN;
    Instant last_ordinary_at = instant_later(
        far->last_ordinary_at, instant_plus(baseline->last_at, -(int64_t)(usual_s * SECOND)));
    return far->last_created_at > settled_at &&
           (last_ordinary_at < settled_at || replace_some(builder, baseline, far));
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const Baseline *baseline = context->notes->baseline;
    if (context->notes->groups.count == 0)
        return;
    /* A job that starts within the goal has done no harm. */
    double goal_s = threshold(context, &goal_seconds);
    FarJobs far = jobs_armed_beyond(context, goal_s);
    if (far.jobs.count == 0 || far.last_created_at < builder->now - DAY)
        return;
    Instant since = armed_so_since(builder, baseline, &far);
    double usual_s =
        since == INSTANT_NONE ? baseline->longest_life_s : longest_life_before(baseline, since);
    far = jobs_armed_beyond(context,
                            fmax(usual_s * threshold(context, &far_future_multiple), goal_s));
    if (far.jobs.count == 0 || far.last_created_at < builder->now - DAY ||
        may_wait_for_morning(builder, baseline, &far) || !need_baseline(context))
        return;
    /* Jobs that have been armed so far ahead from the start are what this actor does. */
    if (isnan(usual_s) ||
        far.jobs.oldest < instant_plus(baseline->first_at, HOUR - (int64_t)(usual_s * SECOND)))
        return;
    if (since == INSTANT_NONE && far.longest_s < seconds_between(0, IMPLAUSIBLE_DELAY) &&
        !replace_ordinary_jobs(builder, baseline, &far, usual_s))
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .since = instant_earlier(since, far.jobs.oldest),
                          .jobs = &far.jobs,
                          .action = "check the unit of the delay where they are enqueued, then "
                                    "enqueue them again"};
    double years = far.longest_s / seconds_between(0, 365 * DAY);
    raise_finding(context, draft, "%s armed for %s ahead, usually within %s",
                  format_quantity(far.jobs.count, "new job").text,
                  years >= 2 ? format_quantity(round(years), "year").text
                             : format_duration(far.longest_s).text,
                  format_duration(usual_s).text);
}

const Rule rule_far_future = {
    .name = "far_future",
    .mark = "FUTURE",
    .meaning = "New jobs are armed far beyond their actor's usual delay.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(FINISHED),
    .thresholds = {&far_future_multiple},
    .explains = {{.effect = &rule_arrivals_stopped, .common = SAME_ACTOR},
                 {.effect = &rule_backlog_full, .common = SAME_ACTOR}},
    .rises = true,
    .test = test,
};
