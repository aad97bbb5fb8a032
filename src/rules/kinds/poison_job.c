#include "rules/kinds.h"

#include <string.h>

#include "rules/failures.h"

static const Threshold poison_crashes = {
    "poison_crashes", 3, .is_fleet_wide = true,
    .help = "this many crashes make a job poison, or one fewer if no other job shared them"};

/* The jobs of one dead worker are reclaimed together. */
#define SAME_SWEEP_S 5
/* Each suspect is compared with all that remain, so this bounds the cost. */
enum { MOST_SUSPECTS = 200 };

typedef struct {
    ARRAY(const Crash *) crashes; /* newest first */
} CrashedJob;

static const Crash *latest(const CrashedJob *job)
{
    return job->crashes.items[0];
}

static bool always_died_beside(const CrashedJob *job, const CrashedJob *other)
{
    EACH (const Crash *const, crash, job->crashes) {
        bool shared = false;
        EACH (const Crash *const, others, other->crashes)
            shared |=
                fabs(seconds_between((*crash)->finished_at, (*others)->finished_at)) < SAME_SWEEP_S;
        if (!shared)
            return false;
    }
    return true;
}

/* Of jobs that died as often, the one that started last before the first death is the likeliest. */
static int compare_likeliest_first(const void *a, const void *b)
{
    const CrashedJob *left = *(const CrashedJob *const *)a;
    const CrashedJob *right = *(const CrashedJob *const *)b;
    if (left->crashes.count != right->crashes.count)
        return left->crashes.count > right->crashes.count ? -1 : 1;
    Instant left_start = (*ARRAY_LAST(left->crashes))->started_at;
    Instant right_start = (*ARRAY_LAST(right->crashes))->started_at;
    if (left_start != right_start)
        return left_start > right_start ? -1 : 1;
    return strcmp(latest(left)->job_id, latest(right)->job_id);
}

/* Judges the first of the suspects, and takes out those that only died beside it. */
static void judge_first(const RuleContext *context, const CrashedJob **suspects, size_t count,
                        Map *named)
{
    const Builder *builder = context->builder;
    const CrashedJob *job = suspects[0];
    const Crash *last = latest(job);
    JobCount place = {0};
    FindingDraft draft = {.severity = last->job_is_lost ? SEVERITY_WARNING : SEVERITY_CRITICAL,
                          .since = (*ARRAY_LAST(job->crashes))->finished_at,
                          .jobs = &place};
    name_job(&draft, last->job_id);
    double as_often = 0;
    for (size_t i = 1; i < count; i++) {
        if (!suspects[i] || !always_died_beside(suspects[i], job))
            continue;
        if (suspects[i]->crashes.count == job->crashes.count) {
            name_job(&draft, latest(suspects[i])->job_id);
            as_often++;
        }
        suspects[i] = NULL;
    }
    double crashes = (double)job->crashes.count;
    if (crashes < threshold(context, &poison_crashes) - (as_often == 0) ||
        ++*(int *)map_obtain_text(named, last->actor, sizeof(int)) > 1)
        return;
    RuleContext of_actor = *context;
    /* The actor may have left no other trace in the last hour, and so have no row. */
    const char *name = builder_keep(builder, last->actor);
    const Row *row = snapshot_find(builder->snapshot, TABLE_ACTORS, name);
    of_actor.subject = row ? row : &(Row){.key = name, .actor = name};
    job_count_add_from(builder, &place, last->queue, 1, last->finished_at);
    if (last->job_is_lost) {
        draft.action =
            rule_printf(context, "do not retry job %s until its cause is fixed", last->job_id);
    } else {
        draft.action = rule_printf(context, "cancel job %s before it kills again", last->job_id);
        draft.command = command_cancel(builder->snapshot, last->job_id, &builder->snapshot->arena);
    }
    raise_finding(&of_actor, draft, "a job crashed its worker %s, last %s ago%s",
                  format_quantity(crashes, "time").text, job_count_age(context, &place).text,
                  as_often > 0 ? rule_printf(context, "; %s died as often, but none started later",
                                             format_quantity(as_often, "other").text)
                               : "");
}

static void test_once(const RuleContext *context)
{
    Map jobs = {0};
    EACH (const Crash, crash, context->builder->facts->occasional->crashes) {
        CrashedJob *job = map_obtain_text(&jobs, crash->job_id, sizeof *job);
        ARRAY_PUSH(job->crashes, crash);
    }
    size_t count = jobs.entries.count;
    const CrashedJob **suspects = allocate(count, sizeof(CrashedJob *));
    for (size_t i = 0; i < count; i++)
        suspects[i] = jobs.entries.items[i].record;
    qsort(suspects, count, sizeof(CrashedJob *), compare_likeliest_first);
    Map named = {0};
    size_t judged = 0;
    for (size_t i = 0; i < count; i++)
        if (suspects[i] && judged++ < MOST_SUSPECTS)
            judge_first(context, suspects + i, count - i, &named);
    if (judged > MOST_SUSPECTS)
        cannot_tell(context, "too many jobs have crashed more than once to compare them all");
    EACH (const MapEntry, entry, jobs.entries)
        ARRAY_FREE(((CrashedJob *)entry->record)->crashes);
    free(suspects);
    map_free(&named);
    map_free(&jobs);
}

static bool is_still_killing(const Builder *builder, const FindingRow *cause,
                             const FindingRow *effect)
{
    (void)builder;
    (void)effect;
    return cause->row.severity == SEVERITY_CRITICAL;
}

const Rule rule_poison_job = {
    .name = "poison_job",
    .mark = "POISON",
    .meaning = "The same job has taken its worker down several times.",
    .subjects = TABLE_ACTORS,
    .needs = NEEDS(EARLIER),
    .rises = true,
    .marks_failures = true,
    .thresholds = {&poison_crashes},
    .explains = {{.effect = &rule_fleet_down, .common = SAME_FLEET},
                 {.effect = &rule_no_leader, .common = SAME_FLEET},
                 {.effect = &rule_worker_restarts, .common = SAME_QUEUE},
                 {.effect = &rule_worker_lost, .common = SAME_QUEUE},
                 {.effect = &rule_unserved, .common = SAME_QUEUE},
                 {.effect = &rule_expired_lease, .common = SAME_QUEUE},
                 {.effect = &rule_failure_storm,
                  .common = SAME_QUEUE,
                  .only_if = fails_by_crashing},
                 {.effect = &rule_jobs_lost, .common = SAME_QUEUE},
                 SLOTS_ARE_TAKEN(SAME_QUEUE, is_still_killing)},
    .test_once = test_once,
};
