#include "rules/kinds.h"

static const Threshold snooze_count = {
    "snooze_count", 8, .help = "a job that has snoozed this often may be in a loop"};

/* Polling jobs snooze by design, so a loop has outlived all that finished by this much. */
enum { LIFETIMES = 3 };

/* 0 if no job of the actor is known to have succeeded, and NAN until that is known. */
static double longest_life_s(const Trial *trial)
{
    Instant now = trial->builder->now;
    const Discovery *done = look_up(trial->builder, &(Inquiry){.kind = LOOKUP_LATEST_SUCCESSES,
                                                               .actor = trial->subject->key,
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

static void test(const Trial *trial)
{
    Builder *builder = trial->builder;
    if (!pile_is_held(trial, &actor_notes(builder, trial->subject->key)->snoozing))
        return;
    const Discovery *snoozers =
        look_up(builder, &(Inquiry){.kind = LOOKUP_SNOOZERS,
                                    .actor = trial->subject->key,
                                    .at = builder->now,
                                    .fresh_after = builder->now - 20 * SECOND});
    double life_s = longest_life_s(trial);
    if (!snoozers || isnan(life_s))
        return;
    double limit_s = MAX(threshold(trial, &held_seconds), LIFETIMES * life_s);
    Pile looping = {0};
    Claim claim = {.severity = SEVERITY_WARNING, .jobs = &looping};
    double most = 0;
    EACH (const Clue, job, snoozers->clues) {
        if (job->count < threshold(trial, &snooze_count) ||
            seconds_between(job->created_at, builder->now) <= limit_s)
            continue;
        pile_add_from(builder, &looping, queue_row(builder, job->queue), 1, job->created_at);
        name_job(&claim, job->id);
        most = MAX(most, job->count);
    }
    if (looping.count == 0)
        return;
    claim.since = looping.oldest;
    claim.action = words(trial, "fix what they wait for, or stop them: %s",
                         job_command(trial, "cancel", claim.job_ids[0].text));
    raise_finding(trial, claim, "%s%s snoozed up to %s without finishing, oldest %s",
                  at_least((double)snoozers->clues.count),
                  format_quantity(looping.count, "job").text, format_quantity(most, "time").text,
                  pile_age(trial, &looping).text);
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
