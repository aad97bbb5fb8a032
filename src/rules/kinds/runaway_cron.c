#include "rules/kinds.h"

#include "base/text.h"

static void test(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    const JobCount *open = map_find_text(&context->builder->oldest_open_fires, schedule->row.key);
    if (schedule->enabled == FLAG_YES && schedule->is_unjudged == FLAG_YES)
        cannot_tell(context, "its actor has old unfinished jobs, and its fires cannot be counted");
    if (schedule->enabled != FLAG_YES || !open || schedule->runaway_trending != FLAG_YES)
        return;
    FindingDraft draft = {.severity = severity_of_open_fires(context),
                          .since = open->oldest,
                          .action = "fire it less often, or give its actor more capacity"};
    Label counts = label_printf("%s fired, %s cleared, ", format_count(schedule->fires_window).text,
                                format_count(schedule->cleared_window).text);
    raise_finding(
        context, draft, "%s%s outstanding%s", isnan(schedule->fires_window) ? "" : counts.text,
        format_count(schedule->outstanding).text,
        text_equal(schedule->dst_strategy, "allof") ? "; allof fires twice in a repeated DST hour"
                                                    : "");
}

const Rule rule_runaway_cron = {
    .name = "runaway_cron",
    .mark = "RUNAWAY",
    .meaning = "A schedule fired more than was cleared, in both windows.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS_CRON,
    .explains = {{.effect = &rule_cron_lag, .common = SAME_SUBJECT}},
    .test = test,
};
