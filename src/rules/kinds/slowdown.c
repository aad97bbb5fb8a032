#include "rules/backlog.h"
#include "rules/kinds.h"

static const Threshold slowdown_multiple = {
    "slowdown_multiple", 3, .help = "jobs that take this many times their usual have slowed"};

/* A busy worker's event loop alone adds about this much. */
#define LEAST_LOSS_S 0.1
/* A backlog's age is told from its growth, which is a difference of two noisy rates. */
#define AGE_MARGIN 1.5
#define LONGEST_AGE_S 86400.0

static bool waits_for_slots(const ActorLoadRow *load)
{
    Limit limit = limit_named(load->limit);
    return limit == LIMIT_WORKERS || limit == LIMIT_ACTOR_CAP || limit == LIMIT_QUEUE_CAP;
}

/* At its usual run time the same slots would keep up, or would meet the goal. */
static bool is_the_reason(const Backlog *backlog, double multiple, double goal_s)
{
    double spare_per_s = backlog->departures_per_s * multiple - backlog->arrivals_per_s;
    bool fell_behind = backlog->arrivals_per_s > backlog->departures_per_s;
    return spare_per_s > 0 && (fell_behind || backlog->jobs / spare_per_s <= goal_s);
}

/* The last hour's runs are no measure of the usual if the backlog is older than they are. */
static double run_before_backlog_s(const RuleContext *context, const Backlog *backlog)
{
    Builder *builder = context->builder;
    const Discovery *yesterday = standing_lookup(builder, LOOKUP_HABITS);
    const Habit *habit =
        yesterday ? map_find_text(&yesterday->habits, context->subject->key) : NULL;
    if (backlog->since > builder->now - HOUR + USUAL_SPAN ||
        (habit && habit->successes >= ENOUGH_RUNS))
        return context->actor->usual_run_s;
    double age_s = seconds_between(backlog->since, builder->now);
    if (backlog->outlook == OUTLOOK_GROWING)
        age_s = fmax(age_s,
                     ratio_of(backlog->jobs, backlog->arrivals_per_s - backlog->departures_per_s));
    const Discovery *earlier = look_up(
        builder,
        &(Inquiry){.kind = LOOKUP_SUCCESSES_BEFORE_BACKLOG,
                   .actor = context->subject->key,
                   .at = builder->now - (int64_t)(fmin(AGE_MARGIN * age_s, LONGEST_AGE_S) * SECOND),
                   .span = 7 * DAY,
                   .fresh_after = builder->now - 10 * MINUTE});
    Distribution runs = earlier ? runs_of_clues(earlier) : (Distribution){0};
    double usual_s = runs.count >= ENOUGH_RUNS ? distribution_percentile(&runs, 0.5)
                                               : context->actor->usual_run_s;
    distribution_free(&runs);
    return usual_s;
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *load = largest_load(context, waits_for_slots);
    if (!load)
        return;
    Backlog backlog = backlog_of_load(context->builder, load);
    double usual_s = run_before_backlog_s(context, &backlog);
    double multiple = load->median_run_s / usual_s;
    if (!(multiple >= threshold_with_hysteresis(context, &slowdown_multiple, SEVERITY_INFO)) ||
        load->median_run_s - usual_s < LEAST_LOSS_S || !backlog_is_held(context, &backlog) ||
        !(is_the_reason(&backlog, multiple, threshold(context, &goal_seconds)) ||
          was_raised(context, SEVERITY_INFO)))
        return;
    const char *relief = backlog.capacity->advice;
    JobCount jobs = job_count_of_load(context, load);
    FindingDraft draft = {.severity = backlog_severity(context, &backlog),
                          .since = backlog.since,
                          .action = rule_printf(context, "find what slowed it%s%s",
                                                relief ? "; if what it calls can take more, " : "",
                                                relief ? relief : ""),
                          .jobs = &jobs};
    FindingRow *finding =
        raise_finding(context, draft, "jobs take %s against a usual %s, %s",
                      format_duration(load->median_run_s).text, format_duration(usual_s).text,
                      backlog_state(context, &backlog));
    finding->remedy = backlog.capacity->remedy;
}

const Rule rule_slowdown = {
    .name = "slowdown",
    .mark = "SLOWER",
    .meaning = "An actor's jobs take several times their usual, and so a backlog has built up.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS_BACKLOG | NEEDS(FINISHED),
    .rises = true,
    .thresholds = {&slowdown_multiple},
    .explains = {{.effect = &rule_hog, .common = SAME_ACTOR},
                 {.effect = &rule_saturated_actor, .common = SAME_ACTOR},
                 {.effect = &rule_starved, .common = SAME_QUEUE, .only_if = has_most_backlog},
                 {.effect = &rule_slow_drain, .common = SAME_QUEUE, .only_if = has_most_backlog},
                 {.effect = &rule_backlog_full, .common = SAME_ACTOR},
                 {.effect = &rule_runaway_cron, .common = SAME_ACTOR},
                 {.effect = &rule_cron_lag, .common = SAME_ACTOR}},
    .test = test,
};
