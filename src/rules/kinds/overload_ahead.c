#include "rules/backlog.h"
#include "rules/kinds.h"

static void test(const RuleContext *context)
{
    const Overload *wave = &queue_notes(context->builder, context->queue->row.key)->overload;
    if (wave->jobs == 0)
        return;
    double goal_s = backlog_of_queue(context->builder, context->queue->row.key).capacity->goal_s;
    double ahead_s = seconds_between(context->builder->now, wave->at);
    FindingDraft draft = {.severity = ahead_s < goal_s ? SEVERITY_WARNING : SEVERITY_INFO,
                          .since = INSTANT_NONE,
                          .action = wave->advice
                                        ? rule_printf(context, "before then, %s", wave->advice)
                                        : "spread them out, or lift the limit that they will meet"};
    FindingRow *finding =
        raise_finding(context, draft, "%s come due in %s, and will need %s to clear",
                      format_quantity(round(wave->jobs), "armed job").text,
                      format_duration(ahead_s).text, format_duration(wave->clears_in_s).text);
    finding->remedy = wave->remedy;
}

const Rule rule_overload_ahead = {
    .name = "overload_ahead",
    .mark = "AHEAD",
    .meaning = "Armed jobs will come due faster than the queue can clear them within its goal.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_BACKLOG,
    .test = test,
};
