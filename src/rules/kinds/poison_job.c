#include "rules/kinds.h"

#include <string.h>

#include "rules/failures.h"

static const Threshold poison_crashes = {
    "poison_crashes", 3, .is_fleet_wide = true,
    .help = "this many crashes make a job poison, or one fewer if no other job shared them"};

/* The jobs of one dead worker are reclaimed together. */
#define SAME_SWEEP_S 5
/* A job that has used up its attempts kills no more, and is news only for so long. */
#define ENDED_WARNING (15 * MINUTE)

typedef struct {
    ARRAY(const Clue *) crashes; /* newest first */
} Victim;

static const Clue *latest(const Victim *job)
{
    return job->crashes.items[0];
}

static bool is_suspect(const Builder *builder, const Victim *job)
{
    Fate fate = latest(job)->fate;
    return job->crashes.count > 1 &&
           (fate == JOB_WAITING || fate == JOB_RUNNING ||
            (fate == JOB_LOST && latest(job)->finished_at > builder->now - ENDED_WARNING));
}

static bool always_died_beside(const Victim *job, const Victim *other)
{
    EACH (const Clue *const, crash, job->crashes) {
        bool shared = false;
        EACH (const Clue *const, others, other->crashes)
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
    const Victim *left = *(const Victim *const *)a;
    const Victim *right = *(const Victim *const *)b;
    if (left->crashes.count != right->crashes.count)
        return left->crashes.count > right->crashes.count ? -1 : 1;
    Instant left_start = (*ARRAY_LAST(left->crashes))->started_at;
    Instant right_start = (*ARRAY_LAST(right->crashes))->started_at;
    if (left_start != right_start)
        return left_start > right_start ? -1 : 1;
    return strcmp(latest(left)->id, latest(right)->id);
}

/* Judges the first of the suspects, and takes out those that only died beside it. */
static void judge_first(const RuleContext *context, const Victim **suspects, size_t count,
                        Map *accused)
{
    Builder *builder = context->builder;
    const Victim *job = suspects[0];
    const Clue *last = latest(job);
    JobCount place = {0};
    FindingDraft draft = {.severity = last->fate == JOB_LOST ? SEVERITY_WARNING : SEVERITY_CRITICAL,
                          .since = (*ARRAY_LAST(job->crashes))->finished_at,
                          .jobs = &place};
    name_job(&draft, last->id);
    double as_often = 0;
    for (size_t i = 1; i < count; i++) {
        if (!suspects[i] || !always_died_beside(suspects[i], job))
            continue;
        if (suspects[i]->crashes.count == job->crashes.count) {
            name_job(&draft, latest(suspects[i])->id);
            as_often++;
        }
        suspects[i] = NULL;
    }
    double crashes = (double)job->crashes.count;
    if (crashes < threshold(context, &poison_crashes) - (as_often == 0) ||
        ++*(int *)map_obtain_text(accused, last->actor, sizeof(int)) > 1)
        return;
    RuleContext of_actor = *context;
    of_actor.actor = actor_row(builder, last->actor);
    job_count_add_from(builder, &place, queue_row(builder, last->queue), 1, last->finished_at);
    if (last->fate == JOB_LOST) {
        draft.action =
            rule_printf(context, "do not retry job %s until its cause is fixed", last->id);
    } else {
        draft.action = rule_printf(context, "cancel job %s before it kills again", last->id);
        draft.command = command_cancel(builder->snapshot, last->id, &builder->snapshot->arena);
    }
    raise_finding(&of_actor, draft, "a job crashed its worker %s, last %s ago%s",
                  format_quantity(crashes, "time").text, job_count_age(context, &place).text,
                  as_often > 0 ? rule_printf(context, "; %s died as often, but none started later",
                                             format_quantity(as_often, "other").text)
                               : "");
}

/* While workers are dying, the crashes and their jobs' fates must be fresh. */
static void keep_fresh(Builder *builder, bool has_suspects)
{
    bool has_crash = false;
    EACH (const MapEntry, entry, builder->actor_notes.entries)
        EACH (const Attempt *const, attempt, ((const ActorNotes *)entry->record)->tries)
            has_crash |= (*attempt)->ending == ENDED_CRASHED;
    if (has_crash || has_suspects)
        look_up(builder,
                &(Inquiry){.kind = LOOKUP_CRASHES, .fresh_after = builder->now - 5 * SECOND});
}

static void test_once(const RuleContext *context)
{
    const Discovery *crashes = standing_lookup(context->builder, LOOKUP_CRASHES);
    if (!crashes)
        return;
    Map jobs = {0};
    EACH (const Clue, clue, crashes->clues) {
        Victim *job = map_obtain_text(&jobs, clue->id, sizeof *job);
        ARRAY_PUSH(job->crashes, clue);
    }
    ARRAY(const Victim *) suspects = {0};
    EACH (const MapEntry, entry, jobs.entries)
        if (is_suspect(context->builder, entry->record))
            ARRAY_PUSH(suspects, entry->record);
    if (suspects.count > 1)
        qsort(suspects.items, suspects.count, sizeof(Victim *), compare_likeliest_first);
    Map accused = {0};
    for (size_t i = 0; i < suspects.count; i++)
        if (suspects.items[i])
            judge_first(context, suspects.items + i, suspects.count - i, &accused);
    keep_fresh(context->builder, suspects.count > 0);
    EACH (const MapEntry, entry, jobs.entries)
        ARRAY_FREE(((Victim *)entry->record)->crashes);
    ARRAY_FREE(suspects);
    map_free(&accused);
    map_free(&jobs);
}

static bool is_still_killing(Builder *builder, const FindingRow *cause, const FindingRow *effect)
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
    .needs = NEEDS(RECENT),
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
