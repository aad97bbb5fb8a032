#include "analysis/forecast/remedy.h"
#include "rules/backlog.h"
#include "rules/kinds.h"
#include "rules/usual.h"

static const Threshold slowdown_multiple = {
    "slowdown_multiple", 3, .help = "jobs that take this many times their usual have slowed"};

/* A busy worker's event loop alone adds about this much. */
#define LEAST_LOSS_S 0.1

static bool waits_for_slots(const ActorLoadRow *load)
{
    Limit limit = limit_named(load->limit);
    return limit == LIMIT_WORKERS || limit == LIMIT_ACTOR_CAP || limit == LIMIT_QUEUE_CAP;
}

/* The past knows no limits. There, due jobs beside running ones are taken to wait for slots. */
static bool waits_behind_its_own(const ActorLoadRow *load)
{
    return load->backlog > 0 && load->running > 0;
}

/* At its usual run time the same slots would keep up, or would meet the goal. */
static bool is_the_reason(const Backlog *backlog, double multiple, double goal_s)
{
    double spare_per_s = backlog->departures_per_s * multiple - backlog->arrivals_per_s;
    bool fell_behind = backlog->arrivals_per_s > backlog->departures_per_s;
    return spare_per_s > 0 && (fell_behind || backlog->jobs / spare_per_s <= goal_s);
}

static const char *others_that_slowed(const RuleContext *context, const Baseline *own)
{
    double others = 0;
    EACH (const Baseline *const, other, context->builder->baselines->slowed)
        others += *other != own && slowed_at_about(*other, own->slowed_at);
    return others > 0 ? rule_printf(context, "; %s slowed at the same time",
                                    format_quantity(others, "other actor").text)
                      : "";
}

static bool slowed_together(const Builder *builder, const FindingRow *cause,
                            const FindingRow *effect)
{
    return slowed_at_about(actor_baseline(builder, effect->row.actor),
                           actor_baseline(builder, cause->row.actor)->slowed_at);
}

static void test(const RuleContext *context)
{
    const ActorLoadRow *load = largest_load(
        context, context->builder->facts->is_past ? waits_behind_its_own : waits_for_slots);
    if (!load)
        return;
    Backlog backlog = backlog_of_load(context->builder, load);
    const Baseline *baseline = context->notes->baseline;
    double usual_s = context->actor->usual_run_s;
    double multiple = load->median_run_s / usual_s;
    if (!(multiple >= threshold_with_hysteresis(context, &slowdown_multiple, SEVERITY_INFO)) ||
        load->median_run_s - usual_s < LEAST_LOSS_S || !backlog_is_held(context, &backlog) ||
        !(is_the_reason(&backlog, multiple, threshold(context, &goal_seconds)) ||
          was_raised(context, SEVERITY_INFO)))
        return;
    const char *relief = backlog.capacity->advice;
    JobCount jobs = job_count_of_load(context, load);
    FindingDraft draft = {.severity = backlog_severity(context, &backlog),
                          .since = instant_earlier(backlog.since, baseline->slowed_at),
                          .action = rule_printf(context, "find what slowed it%s%s",
                                                relief ? "; if what it calls can take more, " : "",
                                                relief ? relief : ""),
                          .jobs = &jobs};
    FindingRow *finding =
        raise_finding(context, draft, "jobs take %s against a usual %s, %s%s",
                      format_duration(load->median_run_s).text, format_duration(usual_s).text,
                      backlog_state(context, &backlog), others_that_slowed(context, baseline));
    finding->remedy = backlog.capacity->remedy;
    if (load->best_concurrency > 0)
        finding->evidence = rule_printf(context, "%s: %s", load->after_change, finding->evidence);
    if (advice_is_from_changes(load)) {
        finding->action = load->advice;
        finding->remedy = load->remedy;
    }
}

const Rule rule_slowdown = {
    .name = "slowdown",
    .mark = "SLOWER",
    .meaning = "An actor's jobs take several times their usual, and so a backlog has built up.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(RECENT) | NEEDS(FINISHED),
    .rises = true,
    .thresholds = {&slowdown_multiple},
    .explains = {{.effect = &rule_slowdown, .common = SAME_FLEET, .only_if = slowed_together},
                 {.effect = &rule_hog, .common = SAME_ACTOR},
                 {.effect = &rule_saturated_actor, .common = SAME_ACTOR},
                 {.effect = &rule_starved, .common = SAME_FLEET, .only_if = slowed_most_backlog},
                 {.effect = &rule_slow_drain, .common = SAME_FLEET, .only_if = slowed_most_backlog},
                 JOBS_PILE_UP(SAME_ACTOR)},
    .test = test,
};
