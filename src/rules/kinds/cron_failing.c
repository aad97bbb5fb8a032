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
static bool was_disabled_by_taskq(const RuleContext *context)
{
    const ScheduleRow *schedule = context->schedule;
    if (schedule->disabled_by)
        return text_equal(schedule->disabled_by, "auto");
    return schedule->consecutive_failures >= FAILURES_TO_DISABLE ||
           (schedule->consecutive_failures > 0 &&
            schedule->next_fire_at > context->builder->now - DAY);
}

static const Discovery *find_fire(const RuleContext *context, LookupKind kind, Instant fired_at)
{
    Instant now = context->builder->now;
    int64_t shelf_life = CLAMP((now - fired_at) / 10, 10 * SECOND, 10 * MINUTE);
    return look_up(context->builder, &(Inquiry){.kind = kind,
                                                .actor = context->subject->actor,
                                                .schedule_id = context->subject->key,
                                                .at = fired_at,
                                                .span = FIRE_SLACK,
                                                .fresh_after = now - shelf_life});
}

static const Clue *failed_last_fire(const RuleContext *context)
{
    Builder *builder = context->builder;
    const ScheduleRow *schedule = context->schedule;
    Instant fired_at = schedule->last_fired_at;
    if (!instant_is_finite(fired_at) || !instant_is_finite(schedule->next_fire_at))
        return NULL;
    Instant fired_before = fired_at - CLAMP(schedule->next_fire_at - fired_at, 0, 31 * DAY);
    const Totals *hour = hour_totals(builder, schedule->row.actor);
    if (builder->last_hour.whole && fired_before > builder->now - HOUR &&
        !(hour && totals_failures(hour) > 0))
        return NULL;
    const Discovery *fire = find_fire(context, LOOKUP_LAST_FIRE, fired_at);
    /* While the last fire has not ended, the one before it stands. */
    const ActorRow *actor = snapshot_find(builder->snapshot, TABLE_ACTORS, schedule->row.actor);
    if (fire && fire->clues.count == 0 && actor && actor->backlog + actor->running > 0)
        fire = find_fire(context, LOOKUP_FIRE_BEFORE, fired_before);
    return fire && fire->clues.count > 0 && fire->clues.items[0].fate != JOB_SUCCEEDED
               ? &fire->clues.items[0]
               : NULL;
}

static void judge_last_job(const RuleContext *context)
{
    const Clue *job = failed_last_fire(context);
    bool enabled = context->schedule->enabled == FLAG_YES;
    if (!job || (!enabled && job->finished_at < context->builder->now - DAY))
        return;
    FindingDraft draft = {
        .severity = enabled ? SEVERITY_WARNING : SEVERITY_INFO,
        .since = job->finished_at,
        .action = rule_printf(context, "fix its error, then retry job %s", job->id),
        .command =
            command_retry(context->builder->snapshot, job->id, &context->builder->snapshot->arena)};
    name_job(&draft, job->id);
    raise_finding(context, draft, "its latest job failed %s ago%s%s%s",
                  format_duration(seconds_between(job->finished_at, context->builder->now)).text,
                  job->error_class ? " with " : "", job->error_class ? job->error_class : "",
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
    .thresholds = {&cron_late_seconds},
    .explains =
        {{.effect = &rule_failing_actor, .common = SAME_ACTOR, .only_if = fires_are_the_failures},
         {.effect = &rule_failure_storm, .common = SAME_ACTOR, .only_if = fires_are_the_failures},
         {.effect = &rule_jobs_lost, .common = SAME_ACTOR, .only_if = fires_are_the_failures}},
    .test = test,
};
