#include "rules/kinds.h"

static void test(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    const JobCount *open = map_find_text(&context->builder->oldest_open_fires, schedule->row.key);
    double best = MAX(schedule->cleared_window, schedule->cleared_prior);
    if (schedule->enabled != FLAG_YES || !open || best == 0 || !(schedule->outstanding > best))
        return;
    FindingDraft draft = {
        .severity = severity_of_open_fires(context),
        .since = open->oldest,
        .action = "give its actor more capacity, or cancel fires that are too old to matter"};
    raise_finding(context, draft, "%s outstanding, at best %s cleared in %s",
                  format_count(schedule->outstanding).text, format_count(best).text,
                  window_names[context->builder->snapshot->window]);
}

const Rule rule_cron_lag = {
    .name = "cron_lag",
    .mark = "LAGGING",
    .meaning = "A schedule has more open fires than a window clears.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS_CRON,
    .test = test,
};
