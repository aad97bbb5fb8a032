#include "rules/kinds.h"

#include "base/text.h"

/* TaskQ releases a join as its last step ends, so this only leaves room for a late sweep. */
#define GRACE_S 600

/* The longest of many lives is seldom doubled. */
#define LIVES_BEYOND_USUAL 2

/* Without an ended step to go by, the joins must also have waited far longer than any before. */
static bool is_stuck(const RuleContext *context, const StalledRun *run, Instant since)
{
    double waited_s = seconds_between(since, context->builder->facts->heard_at);
    if (!(waited_s > GRACE_S) || run->last_step_at != INSTANT_NONE)
        return waited_s > GRACE_S;
    const Baseline *usual = need_baseline(context);
    return usual && !(waited_s < LIVES_BEYOND_USUAL * usual->longest_life_s);
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    JobCount joins = {0};
    FindingDraft draft = {.severity = SEVERITY_WARNING, .jobs = &joins};
    EACH (const StalledRun, run, builder->facts->stalled_runs) {
        Instant since = instant_later(run->created_at, run->last_step_at);
        if (!text_equal(run->actor, context->subject->key) || !is_stuck(context, run, since))
            continue;
        job_count_add_from(builder, &joins, run->queue, run->joins, since);
        name_job(&draft, run->job_id);
    }
    if (joins.count == 0)
        return;
    draft.since = joins.oldest;
    draft.action = "retry the step that failed in each of these workflows, or cancel them";
    raise_finding(context, draft, "%s%s waiting with no step left to release %s, oldest %s",
                  builder->facts->stalled_runs.count >= MOST_FOLLOWED_RUNS ? "at least " : "",
                  format_quantity(joins.count, "workflow join").text,
                  joins.count == 1 ? "it" : "them", job_count_age(context, &joins).text);
}

const Rule rule_stuck_workflow = {
    .name = "stuck_workflow",
    .mark = "STUCK",
    .meaning = "A workflow's join waits, and no step is left that could release it.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(WAITING),
    .test = test,
};
