#include "rules/kinds.h"

#include "base/text.h"
#include "rules/failures.h"

static const Threshold cron_late_seconds = {"cron_late_seconds", 120,
                                            .help = "a schedule later than this is failing"};

/* By default TaskQ disables a schedule after this many failed fires. */
enum { FAILURES_TO_DISABLE = 3 };

/* TaskQ 0.2.2 does not record who disabled a schedule. */
static bool was_disabled_by_taskq(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    if (schedule->disabled_by)
        return text_equal(schedule->disabled_by, "auto");
    return schedule->consecutive_failures >= FAILURES_TO_DISABLE ||
           (schedule->consecutive_failures > 0 &&
            schedule->next_fire_at > context->builder->now - DAY);
}

static void judge_last_job(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    bool enabled = schedule->enabled == FLAG_YES;
    if (!schedule->failed_job_id || (!enabled && schedule->failed_at < context->builder->now - DAY))
        return;
    FindingDraft draft = {
        .severity = enabled ? SEVERITY_WARNING : SEVERITY_INFO,
        .since = schedule->failed_at,
        .symptom = schedule->failed_with ? schedule->failed_with : "",
        .action = rule_printf(context, "fix its error, then retry job %s", schedule->failed_job_id),
        .command = command_retry(context->builder->snapshot, schedule->failed_job_id,
                                 &context->builder->snapshot->arena)};
    name_job(&draft, schedule->failed_job_id);
    raise_finding(context, draft, "its latest job failed %s ago%s%s%s",
                  format_duration(seconds_between(schedule->failed_at, context->builder->now)).text,
                  schedule->failed_with ? " with " : "",
                  schedule->failed_with ? schedule->failed_with : "",
                  enabled ? "" : "; it is now disabled");
}

static void test(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    FindingDraft draft = {
        .severity = SEVERITY_WARNING, .since = INSTANT_NONE, .action = "read its last_fire_error"};
    Label failures = format_quantity(schedule->consecutive_failures, "failed fire");
    double late_s = seconds_between(schedule->next_fire_at, context->builder->facts->heard_at);
    if (schedule->enabled == FLAG_NO && was_disabled_by_taskq(context)) {
        draft.action = "fix the cause in its last_fire_error, then enable it";
        raise_finding(context, draft,
                      schedule->disabled_by ? "disabled automatically after %s"
                                            : "now disabled, after %s",
                      failures.text);
    } else if (schedule->enabled == FLAG_YES && schedule->consecutive_failures > 0) {
        raise_finding(context, draft, "%s in a row", failures.text);
    } else if (schedule->enabled == FLAG_YES && late_s > threshold(context, &cron_late_seconds)) {
        draft.since = schedule->next_fire_at;
        draft.action = "check the leader's log: it fires the schedules";
        raise_finding(context, draft, "next fire is %s late", format_duration(late_s).text);
    } else {
        judge_last_job(context);
    }
}

const Rule rule_cron_failing = {
    .name = "cron_failing",
    .mark = "FAILING",
    .meaning = "A schedule fails to fire, is late, or its latest job failed.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS(SCHEDULES),
    .rises = true,
    .common_action = "fix their error, then retry the job that each one names",
    .thresholds = {&cron_late_seconds},
    .explains =
        {{.effect = &rule_failing_actor, .common = SAME_ACTOR, .only_if = fires_are_the_failures},
         {.effect = &rule_failure_storm, .common = SAME_ACTOR, .only_if = fires_are_the_failures},
         {.effect = &rule_jobs_lost, .common = SAME_ACTOR, .only_if = fires_are_the_failures}},
    .test = test,
};
