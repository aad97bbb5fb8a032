#include "rules/backlog.h"
#include "rules/kinds.h"

static const Threshold strand_p95_multiple = {
    "strand_p95_multiple", 4, .help = "a strand has waited this many times the clean p95"};

/* The due jobs that no cap or bucket of their own holds back. */
static Pile free_to_run(const Trial *trial)
{
    Pile pile = {0};
    Flows flows = queue_notes(trial->builder, trial->queue->row.key)->flows;
    for (size_t i = 0; i < flows.count; i++) {
        const FlowRow *flow = flows.items[i];
        Limit limit = limit_named(flow->limit);
        if (flow->backlog > flow->held_back && limit != LIMIT_ACTOR_CAP &&
            limit != LIMIT_RATE_LIMIT && limit != LIMIT_RESERVATION)
            pile_add(&pile, flow->backlog, flow->oldest_at);
    }
    return pile;
}

static void test(const Trial *trial)
{
    const QueueRow *queue = trial->queue;
    Pile due = free_to_run(trial);
    double age_s = seconds_between(due.oldest, trial->builder->now);
    double p95_s = queue->clean_p95_wait_s;
    if (!pile_is_held(trial, &due) ||
        age_s <= p95_s * bar(trial, &strand_p95_multiple, SEVERITY_WARNING))
        return;
    static const Rule *const explanations[] = {&rule_unserved, &rule_starved, &rule_slow_drain};
    for (size_t i = 0; i < COUNT_OF(explanations); i++)
        if (standing_finding(trial->builder, explanations[i], queue->row.key))
            return;
    Backlog backlog = backlog_of_queue(trial->builder, queue->row.key);
    Label usual = isnan(p95_s) ? (Label){"no clean wait to compare"}
                               : label_printf("p95 wait %s", format_duration(p95_s).text);
    Claim claim = {.severity = SEVERITY_WARNING,
                   .since = due.oldest,
                   .action = advice_without_remedy(&backlog, SEVERITY_WARNING)};
    raise_finding(trial, claim, "oldest due %s, %s due, %s", format_duration(age_s).text,
                  format_count(due.count).text, usual.text);
}

const Rule rule_strand = {
    .name = "strand",
    .mark = "STRAND",
    .meaning = "A due job has waited far longer than usual, with no cause in sight.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_BACKLOG | NEEDS(FINISHED),
    .thresholds = {&strand_p95_multiple},
    .test = test,
};
