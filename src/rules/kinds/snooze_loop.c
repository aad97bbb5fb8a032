#include "rules/kinds.h"

static const Threshold snooze_count = {
    "snooze_count", 8, .help = "a job that has snoozed this often may be in a loop"};

/* Polling jobs snooze by design, so a loop has outlived all that finished by this much. */
enum { LIFETIMES = 3 };

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const ActorNotes *notes = context->notes;
    double limit_s = fmax(threshold(context, &held_seconds),
                          LIFETIMES * context->notes->baseline->longest_life_s);
    JobCount looping = {0};
    FindingDraft draft = {.severity = SEVERITY_WARNING, .jobs = &looping};
    double most = 0;
    EACH (const WaitingGroup *const, each, notes->groups) {
        const WaitingGroup *group = *each;
        if (group->delay != DELAY_SNOOZE || group->most_tries < threshold(context, &snooze_count) ||
            seconds_between(group->first_created_at, builder->now) <= limit_s)
            continue;
        job_count_add_from(builder, &looping, group->queue, group->count, group->first_created_at);
        name_job(&draft, group->most_tried_job);
        most = MAX(most, group->most_tries);
    }
    if (looping.count == 0 || !need_baseline(context))
        return;
    draft.since = looping.oldest;
    draft.action = rule_printf(context, "fix what they wait for, or cancel them, such as job %s",
                               draft.job_ids[0].text);
    draft.command =
        command_cancel(builder->snapshot, draft.job_ids[0].text, &builder->snapshot->arena);
    raise_finding(context, draft, "%s snoozed up to %s without finishing, oldest %s",
                  format_quantity(looping.count, "job").text, format_quantity(most, "time").text,
                  job_count_age(context, &looping).text);
}

const Rule rule_snooze_loop = {
    .name = "snooze_loop",
    .mark = "SNOOZING",
    .meaning = "Jobs put themselves off again and again, and do not finish.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING),
    .rises = true,
    .thresholds = {&snooze_count},
    .explains = {QUEUE_IS_BEHIND(SAME_QUEUE, has_most_due_jobs)},
    .test = test,
};
