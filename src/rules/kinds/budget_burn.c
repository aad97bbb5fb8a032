#include "analysis/objectives.h"
#include "rules/kinds.h"

/*
 * The SRE workbook's rates, which spend 2% of a 30-day budget in an hour and 5% in six. Its long
 * span shows that the burn matters, and its short one, a twelfth as long, that it goes on.
 */
static const Threshold burn_critical_rate = {
    "burn_critical_rate", 14.4, .help = "a budget that burns this many times too fast is critical"};
static const Threshold burn_rate = {"burn_rate", 6,
                                    .help = "and one that burns this fast is a warning"};
static const Threshold burn_late_jobs = {"burn_late_jobs", 10,
                                         .help = "the fewest late jobs in an hour that are a burn"};
#define LONG_SPAN HOUR
#define SHORT_SPAN (LONG_SPAN / 12)

static LateCounts count_since(const Builder *builder, int64_t span)
{
    LateCounts counts =
        count_late_finished(builder->history, builder->policy, builder->now - span, INSTANT_FUTURE);
    count_late_open(&counts, builder->facts, builder->policy, builder->now - span);
    return counts;
}

/* A loose objective allows so many late jobs that the rates could never be reached. */
static bool is_burning(const RuleContext *context, double rate, Severity severity)
{
    double highest =
        1 / (1 - policy_objective(context->builder->policy, context->queue->row.key).share);
    bool is_critical = severity == SEVERITY_CRITICAL;
    const Threshold *which = is_critical ? &burn_critical_rate : &burn_rate;
    double reachable = 1 + (highest - 1) / (is_critical ? 2 : 4);
    double easing = threshold_with_hysteresis(context, which, severity) / threshold(context, which);
    return rate >= fmin(threshold(context, which), reachable) * easing;
}

static void judge_queue(const RuleContext *context, const Lateness *hour, const Lateness *lately)
{
    Objective objective = policy_objective(context->builder->policy, context->queue->row.key);
    if (!objective.is_set || !hour || !lately || hour->late < threshold(context, &burn_late_jobs))
        return;
    double rate = fmin(burn_rate_of(hour, objective), burn_rate_of(lately, objective));
    if (!is_burning(context, rate, SEVERITY_WARNING))
        return;
    /* One straggler in a quiet spell is all of the short span, and must not page. */
    bool is_critical = is_burning(context, rate, SEVERITY_CRITICAL) && lately->late > 1;
    raise_finding(
        context,
        (FindingDraft){.severity = is_critical ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                       .action =
                           "see in Provisioning (3) whether more workers would keep the objective"},
        "%s of %s in 1h waited over %s, where %s%% may; %s of %s in the last 5m",
        format_count(hour->late).text, format_quantity(hour->jobs, "job").text,
        format_duration(objective.start_within_s).text,
        label_printf("%.6g", (1 - objective.share) * 100).text, format_count(lately->late).text,
        format_count(lately->jobs).text);
}

static bool has_any_objective(const Builder *builder)
{
    EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES)
        if (policy_objective(builder->policy, queue->key).is_set)
            return true;
    return false;
}

static void test_once(const RuleContext *fleet)
{
    if (!has_any_objective(fleet->builder))
        return;
    LateCounts hour = count_since(fleet->builder, LONG_SPAN);
    LateCounts lately = count_since(fleet->builder, SHORT_SPAN);
    RuleContext context = *fleet;
    EACH_ROW (Row, queue, fleet->builder->snapshot, TABLE_QUEUES) {
        context.subject = queue;
        judge_queue(&context, map_find_text(&hour.by_queue, queue->key),
                    map_find_text(&lately.by_queue, queue->key));
    }
    map_free(&hour.by_queue);
    map_free(&lately.by_queue);
}

const Rule rule_budget_burn = {
    .name = "budget_burn",
    .mark = "BURNING",
    .meaning = "Far more of a queue's jobs start late than its objective allows.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED),
    .raises_cause = true,
    .thresholds = {&burn_rate, &burn_critical_rate, &burn_late_jobs},
    .test_once = test_once,
};
