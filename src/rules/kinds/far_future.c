#include "rules/kinds.h"

#include "history/sampling.h"
#include "rules/failures.h"
#include "rules/usual.h"

static const Threshold far_future_multiple = {
    "far_future_multiple", 20,
    .help = "a job armed for this many times its actor's longest delay is far in the future"};

/* Nobody plans a campaign further ahead than this. */
#define IMPLAUSIBLE_DELAY (2 * (365 * DAY))

typedef struct {
    JobCount jobs; /* aged from their creation */
    Instant last_created_at;
    double longest_s;
    Instant last_ordinary_at; /* when the last of the other waiting jobs was created */
} FarJobs;

/* Jobs may be put off until the morning, unless they also ran at this time yesterday. */
static double shortest_far_delay_s(const Builder *builder, const Baseline *baseline)
{
    Instant then = builder->now - DAY;
    Point ran = measure_between(baseline, share_of_failures, then, then + SAMPLE_MARGIN);
    return seconds_between(0, ran.weight > 0 ? HOUR : DAY);
}

static FarJobs find_far_jobs(const RuleContext *context, const Baseline *baseline)
{
    const Builder *builder = context->builder;
    double limit_s = fmax(baseline->longest_life_s * threshold(context, &far_future_multiple),
                          shortest_far_delay_s(builder, baseline));
    FarJobs far = {.last_created_at = INSTANT_NONE, .last_ordinary_at = INSTANT_NONE};
    EACH (const WaitingGroup *const, each, context->notes->groups) {
        const WaitingGroup *group = *each;
        double delay_s = seconds_between(group->last_created_at, group->first_scheduled_at);
        if (group->delay != DELAY_NONE)
            continue;
        if (!(delay_s > limit_s) || group->state == WAITING_DUE) {
            far.last_ordinary_at = instant_later(far.last_ordinary_at, group->last_created_at);
            continue;
        }
        job_count_add_from(builder, &far.jobs, group->queue, group->count, group->first_created_at);
        far.last_created_at = instant_later(far.last_created_at, group->last_created_at);
        far.longest_s = fmax(far.longest_s, delay_s);
    }
    return far;
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const Baseline *baseline = context->notes->baseline;
    double usual_s = baseline->longest_life_s;
    if (context->notes->groups.count == 0)
        return;
    FarJobs far = find_far_jobs(context, baseline);
    if (far.jobs.count == 0 || far.last_created_at < builder->now - DAY || !need_baseline(context))
        return;
    /* Jobs that have been armed so far ahead from the start are what this actor does. */
    if (isnan(usual_s) ||
        far.jobs.oldest < instant_plus(baseline->first_at, HOUR - (int64_t)(usual_s * SECOND)))
        return;
    /* A campaign is armed in one go, beside the ordinary jobs. A slip takes their place. */
    Instant last_ordinary_at = instant_later(
        far.last_ordinary_at, instant_plus(baseline->last_at, -(int64_t)(usual_s * SECOND)));
    bool replaces_them = far.last_created_at > far.jobs.oldest + RECENT_SPAN &&
                         last_ordinary_at < far.jobs.oldest + RECENT_SPAN;
    if (!replaces_them && far.longest_s < seconds_between(0, IMPLAUSIBLE_DELAY))
        return;
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .since = far.jobs.oldest,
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
