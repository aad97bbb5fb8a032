#include "rules/kinds.h"

#include "base/text.h"

/* TaskQ releases a join as its last step ends, so this only leaves room for a late sweep. */
#define GRACE_S 600

static void test(const RuleContext *context)
{
    Builder *builder = context->builder;
    JobCount joins = {0};
    FindingDraft draft = {.severity = SEVERITY_WARNING, .jobs = &joins};
    double runs = 0;
    EACH (const StalledRun, run, builder->facts->stalled_runs) {
        if (!text_equal(run->actor, context->subject->key) ||
            !(seconds_between(run->since, builder->facts->heard_at) > GRACE_S))
            continue;
        job_count_add_from(builder, &joins, queue_row(builder, run->queue), run->joins, run->since);
        name_job(&draft, run->job_id);
        runs++;
    }
    if (runs == 0)
        return;
    draft.since = joins.oldest;
    draft.action = "retry the step that failed in each of these workflows, or cancel them";
    raise_finding(context, draft, "%s%s waiting with no step left to release %s, oldest %s",
                  runs >= MOST_FOLLOWED_RUNS ? "at least " : "",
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
