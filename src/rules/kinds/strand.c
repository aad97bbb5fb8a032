#include "rules/backlog.h"
#include "rules/kinds.h"

static const Threshold strand_p95_multiple = {
    "strand_p95_multiple", 4, .help = "a strand has waited this many times the clean p95"};

/* The due jobs that no cap or bucket of their own holds back. */
static JobCount free_to_run(const RuleContext *context)
{
    JobCount counted = {0};
    ActorLoads loads = queue_notes(context->builder, context->queue->row.key)->loads;
    for (size_t i = 0; i < loads.count; i++) {
        const ActorLoadRow *load = loads.items[i];
        Limit limit = limit_named(load->limit);
        if (load->backlog > load->held_back && limit != LIMIT_ACTOR_CAP &&
            limit != LIMIT_RATE_LIMIT && limit != LIMIT_RESERVATION)
            job_count_add(&counted, load->backlog, load->oldest_at);
    }
    return counted;
}

static void test(const RuleContext *context)
{
    const QueueRow *queue = context->queue;
    JobCount due = free_to_run(context);
    double age_s = seconds_between(due.oldest, context->builder->now);
    double p95_s = queue->clean_p95_wait_s;
    if (!job_count_is_held(context, &due) ||
        age_s <= p95_s * threshold_with_hysteresis(context, &strand_p95_multiple, SEVERITY_WARNING))
        return;
    static const Rule *const explanations[] = {&rule_unserved, &rule_starved, &rule_slow_drain};
    for (size_t i = 0; i < COUNT_OF(explanations); i++)
        if (standing_finding(context->builder, explanations[i], queue->row.key))
            return;
    Backlog backlog = backlog_of_queue(context->builder, queue->row.key);
    Label usual = isnan(p95_s) ? (Label){"no clean wait to compare"}
                               : label_printf("p95 wait %s", format_duration(p95_s).text);
    FindingDraft draft = {.severity = SEVERITY_WARNING,
                          .since = due.oldest,
                          .action = advice_without_remedy(&backlog, SEVERITY_WARNING)};
    FindingRow *finding =
        raise_finding(context, draft, "oldest due %s, %s due, %s", format_duration(age_s).text,
                      format_count(due.count).text, usual.text);
    blame_priority(context, finding);
}

const Rule rule_strand = {
    .name = "strand",
    .mark = "STRAND",
    .meaning = "A due job has waited far longer than usual, with no cause in sight.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_BACKLOG | NEEDS(FINISHED),
    .thresholds = {&strand_p95_multiple},
    .explains = {{.effect = &rule_budget_burn, .common = SAME_QUEUE}},
    .test = test,
};
