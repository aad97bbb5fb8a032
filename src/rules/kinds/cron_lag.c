#include "rules/kinds.h"

static void test(const Trial *trial)
{
    const ScheduleRow *schedule = trial->schedule;
    const Pile *open = map_find_text(&trial->builder->oldest_open_fires, schedule->row.key);
    double best = MAX(schedule->cleared_window, schedule->cleared_prior);
    if (schedule->enabled != FLAG_YES || !open || best == 0 || schedule->outstanding <= best)
        return;
    Claim claim = {.severity = severity_of_open_fires(trial),
                   .since = open->oldest,
                   .action = "feed its actor, or cancel fires that are too old to matter"};
    raise_finding(trial, claim, "%s outstanding, at best %s cleared in %s",
                  format_count(schedule->outstanding).text, format_count(best).text,
                  window_names[trial->builder->snapshot->window]);
}

const Rule rule_cron_lag = {
    .name = "cron_lag",
    .mark = "LAGGING",
    .meaning = "A schedule has more open fires than a window clears.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS_CRON,
    .test = test,
};
