#include "rules/kinds.h"

#include "base/text.h"
#include "rules/failures.h"

static const Threshold cron_late_seconds = {"cron_late_seconds", 120,
                                            .help = "a schedule later than this is failing"};

/* A fire's job is created within this of last_fired_at. */
#define FIRE_SLACK (5 * SECOND)
/* By default TaskQ disables a schedule after this many failed fires. */
enum { FAILURES_TO_DISABLE = 3 };

/* TaskQ 0.2.2 does not record who disabled a schedule. */
static bool was_disabled_by_taskq(const Trial *trial)
{
    const ScheduleRow *schedule = trial->schedule;
    if (schedule->disabled_by)
        return text_equal(schedule->disabled_by, "auto");
    return schedule->consecutive_failures >= FAILURES_TO_DISABLE ||
           (schedule->consecutive_failures > 0 &&
            schedule->next_fire_at > trial->builder->now - DAY);
}

static const Discovery *find_fire(const Trial *trial, LookupKind kind, Instant fired_at)
{
    Instant now = trial->builder->now;
    int64_t shelf_life = CLAMP((now - fired_at) / 10, 10 * SECOND, 10 * MINUTE);
    return look_up(trial->builder, &(Inquiry){.kind = kind,
                                              .actor = trial->subject->actor,
                                              .schedule_id = trial->subject->key,
                                              .at = fired_at,
                                              .span = FIRE_SLACK,
                                              .fresh_after = now - shelf_life});
}

static const Clue *failed_last_fire(const Trial *trial)
{
    Builder *builder = trial->builder;
    const ScheduleRow *schedule = trial->schedule;
    Instant fired_at = schedule->last_fired_at;
    if (!instant_is_finite(fired_at) || !instant_is_finite(schedule->next_fire_at))
        return NULL;
    Instant fired_before = fired_at - CLAMP(schedule->next_fire_at - fired_at, 0, 31 * DAY);
    const Totals *hour = hour_totals(builder, schedule->row.actor);
    if (builder->last_hour.whole && fired_before > builder->now - HOUR &&
        !(hour && totals_failures(hour) > 0))
        return NULL;
    const Discovery *fire = find_fire(trial, LOOKUP_LAST_FIRE, fired_at);
    /* While the last fire has not ended, the one before it stands. */
    const ActorRow *actor = snapshot_find(builder->snapshot, TABLE_ACTORS, schedule->row.actor);
    if (fire && fire->clues.count == 0 && actor && actor->backlog + actor->running > 0)
        fire = find_fire(trial, LOOKUP_FIRE_BEFORE, fired_before);
    return fire && fire->clues.count > 0 && fire->clues.items[0].fate != JOB_SUCCEEDED
               ? &fire->clues.items[0]
               : NULL;
}

static void judge_last_job(const Trial *trial)
{
    const Clue *job = failed_last_fire(trial);
    bool enabled = trial->schedule->enabled == FLAG_YES;
    if (!job || (!enabled && job->finished_at < trial->builder->now - DAY))
        return;
    Claim claim = {.severity = enabled ? SEVERITY_WARNING : SEVERITY_INFO,
                   .since = job->finished_at,
                   .action = words(trial, "fix its error, and run it again: %s",
                                   job_command(trial, "retry", job->id))};
    name_job(&claim, job->id);
    raise_finding(trial, claim, "its latest job failed %s ago%s%s%s",
                  format_duration(seconds_between(job->finished_at, trial->builder->now)).text,
                  job->error_class ? " with " : "", job->error_class ? job->error_class : "",
                  enabled ? "" : "; it is now disabled");
}

static void test(const Trial *trial)
{
    const ScheduleRow *schedule = trial->schedule;
    Claim claim = {
        .severity = SEVERITY_WARNING, .since = INSTANT_NONE, .action = "read its last_fire_error"};
    Label failures = format_quantity(schedule->consecutive_failures, "failed fire");
    double late_s = seconds_between(schedule->next_fire_at, trial->builder->facts->heard_at);
    if (schedule->enabled == FLAG_NO && was_disabled_by_taskq(trial)) {
        claim.action = "fix the cause in its last_fire_error, then enable it";
        raise_finding(trial, claim,
                      schedule->disabled_by ? "disabled automatically after %s"
                                            : "now disabled, after %s",
                      failures.text);
    } else if (schedule->enabled == FLAG_YES && schedule->consecutive_failures > 0) {
        raise_finding(trial, claim, "%s in a row", failures.text);
    } else if (schedule->enabled == FLAG_YES && late_s > threshold(trial, &cron_late_seconds)) {
        claim.since = schedule->next_fire_at;
        claim.action = "check the leader's log: it fires the schedules";
        raise_finding(trial, claim, "next fire is %s late", format_duration(late_s).text);
    } else {
        judge_last_job(trial);
    }
}

const Rule rule_cron_failing = {
    .name = "cron_failing",
    .mark = "FAILING",
    .meaning = "A schedule fails to fire, is late, or its latest job failed.",
    .subjects = TABLE_SCHEDULES,
    .needs = NEEDS(SCHEDULES),
    .rises = true,
    .thresholds = {&cron_late_seconds},
    .explains =
        {{.effect = &rule_failing_actor, .common = SAME_ACTOR, .only_if = fires_are_the_failures},
         {.effect = &rule_failure_storm, .common = SAME_ACTOR, .only_if = fires_are_the_failures},
         {.effect = &rule_jobs_lost, .common = SAME_ACTOR, .only_if = fires_are_the_failures}},
    .test = test,
};
