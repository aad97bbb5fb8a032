#include "rules/kinds.h"

#include "rules/failures.h"

static const Threshold lost_jobs_seconds = {"lost_jobs_seconds", 1800, .is_fleet_wide = true,
                                            .help = "how long lost jobs are reported"};

#define SAME_EVENT_S 120

typedef struct {
    JobCount jobs;
    double interrupted;
    FindingDraft draft;
} Loss;

/* The history tells for free whether there is anything to look for. */
static double endings_of_note(const Builder *builder, Instant from)
{
    Tally tally = history_totals(builder->history, from, INSTANT_FUTURE, 0);
    const Totals *totals = tally_find(&tally, "", "");
    double count =
        totals ? (double)(totals->outcomes[OUTCOME_CRASHED] + totals->outcomes[OUTCOME_ABANDONED] +
                          totals->outcomes[OUTCOME_CANCELLED])
               : 0;
    tally_free(&tally);
    return count;
}

static void raise_loss(const RuleContext *context, const char *actor, Loss *loss)
{
    RuleContext of_actor = *context;
    of_actor.actor = actor_row(context->builder, actor);
    loss->draft.severity = SEVERITY_WARNING;
    loss->draft.since = loss->jobs.oldest;
    loss->draft.jobs = &loss->jobs;
    Snapshot *snapshot = context->builder->snapshot;
    loss->draft.action = rule_printf(
        context, "TaskQ will not run them again; retry those that matter, such as job %s",
        loss->draft.job_ids[0].text);
    loss->draft.command = command_retry(snapshot, loss->draft.job_ids[0].text, &snapshot->arena);
    const char *how = "crashed, abandoned or cancelled by a shutdown";
    if (loss->interrupted == 0)
        how = "crashed or abandoned";
    else if (loss->interrupted == loss->jobs.count)
        how = "cancelled by a shutdown";
    raise_finding(&of_actor, loss->draft, "%s%s %s, the first %s ago", at_least(loss->jobs.count),
                  format_quantity(loss->jobs.count, "job").text, how,
                  job_count_age(context, &loss->jobs).text);
}

static void test_once(const RuleContext *context)
{
    Builder *builder = context->builder;
    int64_t span = MIN((int64_t)threshold(context, &lost_jobs_seconds) * SECOND, DAY);
    if (endings_of_note(builder, builder->now - span) == 0)
        return;
    const Discovery *lost = look_up(builder, &(Inquiry){.kind = LOOKUP_LOST_JOBS,
                                                        .at = builder->now,
                                                        .span = span,
                                                        .fresh_after = builder->now - 20 * SECOND});
    if (!lost)
        return;
    Map losses = {0};
    EACH (const Clue, job, lost->clues) {
        if (job->finished_at < builder->now - span)
            continue;
        Loss *loss = map_obtain_text(&losses, job->actor, sizeof *loss);
        job_count_add_from(builder, &loss->jobs, queue_row(builder, job->queue), 1,
                           job->finished_at);
        loss->interrupted += job->fate == JOB_CANCELLED;
        name_job(&loss->draft, job->id);
    }
    EACH (const MapEntry, entry, losses.entries)
        raise_loss(context, entry->key, entry->record);
    map_free(&losses);
}

/* One deploy or one death takes the jobs of many actors. */
static bool began_together(Builder *builder, const FindingRow *cause, const FindingRow *effect)
{
    (void)builder;
    return fabs(seconds_between(cause->since, effect->since)) < SAME_EVENT_S;
}

const Rule rule_jobs_lost = {
    .name = "jobs_lost",
    .mark = "LOST",
    .meaning = "Jobs crashed, were abandoned, or were cancelled by a shutdown.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(FINISHED),
    .rises = true,
    .thresholds = {&lost_jobs_seconds},
    .explains = {{.effect = &rule_jobs_lost, .common = SAME_FLEET, .only_if = began_together},
                 {.effect = &rule_failure_storm,
                  .common = SAME_ACTOR,
                  .only_if = fails_by_crashing}},
    .test_once = test_once,
};
