#include "rules/kinds.h"

static const Threshold strand_p95_multiple = {
    "strand_p95_multiple", 4, .help = "a strand has waited this many times the clean p95"};

static const char *advice_on_strand(const QueueRow *queue, const QueueNotes *notes)
{
    if (queue->running >= queue->queue_cap)
        return "raise the queue's own cap, which it has reached";
    return notes->full_workers == queue->live_workers ? "add workers: every slot is in use"
                                                      : "look at dispatch and priority";
}

static void test(const Trial *trial)
{
    const QueueRow *queue = trial->queue;
    const QueueNotes *notes = queue_notes(trial->builder, queue->row.key);
    const Pile *due = &notes->free_to_run;
    double age_s = seconds_between(due->oldest, trial->builder->now);
    double p95_s = queue->clean_p95_wait_s;
    if (!pile_is_held(trial, due) || age_s <= p95_s * threshold(trial, &strand_p95_multiple))
        return;
    static const Rule *const explanations[] = {&rule_unserved, &rule_starved, &rule_slow_drain};
    for (size_t i = 0; i < COUNT_OF(explanations); i++)
        if (standing_finding(trial->builder, explanations[i], queue->row.key))
            return;
    Label usual = isnan(p95_s) ? (Label){"no clean wait to compare"}
                               : label_printf("p95 wait %s", format_duration(p95_s).text);
    Claim claim = {.severity = SEVERITY_WARNING,
                   .since = due->oldest,
                   .action = advice_on_strand(queue, notes)};
    raise_finding(trial, claim, "oldest due %s, %s due, %s", format_duration(age_s).text,
                  format_count(due->count).text, usual.text);
}

const Rule rule_strand = {
    .name = "strand",
    .mark = "STRAND",
    .meaning = "A due job has waited far longer than usual, with no cause in sight.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_DISPATCH | NEEDS(FINISHED) | NEEDS(RUNNING),
    .thresholds = {&strand_p95_multiple},
    .test = test,
};
