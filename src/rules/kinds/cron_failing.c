#include "rules/kinds.h"

#include "base/text.h"

static const Threshold cron_late_seconds = {"cron_late_seconds", 120,
                                            .help = "a schedule later than this is failing"};

static void test(const Trial *trial)
{
    const ScheduleRow *schedule = trial->schedule;
    Claim claim = {
        .severity = SEVERITY_WARNING, .since = INSTANT_NONE, .action = "read its last_fire_error"};
    Label failures = format_quantity(schedule->consecutive_failures, "failed fire");
    double late_s = seconds_between(schedule->next_fire_at, trial->builder->facts->heard_at);
    if (schedule->enabled == FLAG_NO && text_equal(schedule->disabled_by, "auto")) {
        claim.action = "fix the cause in its last_fire_error, then enable it";
        raise_finding(trial, claim, "disabled automatically after %s", failures.text);
    } else if (schedule->consecutive_failures > 0 &&
               !text_equal(schedule->disabled_by, "operator")) {
        raise_finding(trial, claim, "%s in a row", failures.text);
    } else if (schedule->enabled == FLAG_YES && late_s > threshold(trial, &cron_late_seconds)) {
        claim.since = schedule->next_fire_at;
        claim.action = "check the leader's log: it fires the schedules";
        raise_finding(trial, claim, "next fire is %s late", format_duration(late_s).text);
    }
}

const Rule rule_cron_failing = {
    .name = "cron_failing",
    .mark = "FAILING",
    .meaning = "A schedule fails to fire, or is late.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS(SCHEDULES),
    .thresholds = {&cron_late_seconds},
    .test = test,
};
