#include "rules/kinds.h"

static const Threshold snooze_count = {
    "snooze_count", 8, .help = "a job that has snoozed this often may be in a loop"};

/* Polling jobs snooze by design, so a loop has outlived all that finished by this much. */
enum { LIFETIMES = 3 };

/* 0 if no job of the actor is known to have succeeded, and NAN until that is known. */
static double longest_life_s(const RuleContext *context)
{
    Instant now = context->builder->now;
    const Discovery *done = look_up(context->builder, &(Inquiry){.kind = LOOKUP_LATEST_SUCCESSES,
                                                                 .actor = context->subject->key,
                                                                 .at = now,
                                                                 .span = 31 * DAY,
                                                                 .fresh_after = now - 2 * MINUTE});
    if (!done)
        return NAN;
    double longest_s = 0;
    EACH (const Clue, job, done->clues)
        longest_s = fmax(longest_s, seconds_between(job->created_at, job->finished_at));
    return longest_s;
}

static void test(const RuleContext *context)
{
    Builder *builder = context->builder;
    if (!job_count_is_held(context, &actor_notes(builder, context->subject->key)->snoozing))
        return;
    const Discovery *snoozers =
        look_up(builder, &(Inquiry){.kind = LOOKUP_SNOOZERS,
                                    .actor = context->subject->key,
                                    .at = builder->now,
                                    .fresh_after = builder->now - 20 * SECOND});
    double life_s = longest_life_s(context);
    if (!snoozers || isnan(life_s))
        return;
    double limit_s = MAX(threshold(context, &held_seconds), LIFETIMES * life_s);
    JobCount looping = {0};
    FindingDraft draft = {.severity = SEVERITY_WARNING, .jobs = &looping};
    double most = 0;
    EACH (const Clue, job, snoozers->clues) {
        if (job->count < threshold(context, &snooze_count) ||
            seconds_between(job->created_at, builder->now) <= limit_s)
            continue;
        job_count_add_from(builder, &looping, queue_row(builder, job->queue), 1, job->created_at);
        name_job(&draft, job->id);
        most = MAX(most, job->count);
    }
    if (looping.count == 0)
        return;
    draft.since = looping.oldest;
    draft.action = rule_printf(context, "fix what they wait for, or cancel them, such as job %s",
                               draft.job_ids[0].text);
    draft.command =
        command_cancel(builder->snapshot, draft.job_ids[0].text, &builder->snapshot->arena);
    raise_finding(context, draft, "%s%s snoozed up to %s without finishing, oldest %s",
                  at_least((double)snoozers->clues.count),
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
