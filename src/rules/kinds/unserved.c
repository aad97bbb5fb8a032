#include "rules/kinds.h"

#include "rules/cap_edit.h"
#include "rules/usual.h"

#include <string.h>

/* "--queues a,b" registers one queue of that name, and serves neither. */
static bool lists(const char *names, const char *wanted)
{
    if (!strchr(names, ','))
        return false;
    for (size_t size; *(names += strspn(names, ", ")); names += size) {
        size = strcspn(names, ", ");
        if (size == strlen(wanted) && strncmp(names, wanted, size) == 0)
            return true;
    }
    return false;
}

static const char *misspelt_queue(const RuleContext *context)
{
    EACH_ROW (const QueueRow, queue, context->builder->snapshot, TABLE_QUEUES)
        if (queue->live_workers > 0 && lists(queue->row.key, context->subject->key))
            return queue->row.key;
    return NULL;
}

static void test(const RuleContext *context)
{
    const QueueRow *queue = context->queue;
    const QueueNotes *notes = queue_notes(context->builder, queue->row.key);
    const JobCount *due = &notes->claimable;
    if (due->count == 0 || queue->live_workers != 0)
        return;
    Instant since =
        notes->last_heartbeat_at ? MAX(due->oldest, notes->last_heartbeat_at) : due->oldest;
    double waited_s = seconds_between(due->oldest, context->builder->facts->heard_at);
    bool is_held = waited_s > threshold_with_hysteresis(context, &held_seconds, SEVERITY_CRITICAL);
    FindingDraft draft = {.severity = is_held ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                          .since = since,
                          .action = "start a worker on this queue",
                          .is_as_usual =
                              cold_start_is_usual(context->builder, queue->row.key, waited_s)};
    Snapshot *snapshot = context->builder->snapshot;
    NewWorkers worker = {.queues = {&queue->row.key, 1}, .slots = NAN};
    const CapacityRow *capacity = snapshot_find(snapshot, TABLE_CAPACITY, queue->row.key);
    /* Whoever starts only one for the work of twenty has not ended the incident. */
    bool needs_several =
        is_held && !draft.is_as_usual && capacity->advice && capacity->remedy.to > 1;
    if (needs_several)
        draft.action = capacity->advice;
    else
        draft.command = command_start_workers(snapshot, worker, &snapshot->arena);
    blame_cap_edit(context, NULL, &draft);
    const char *misspelt = misspelt_queue(context);
    if (misspelt)
        draft.action = rule_printf(
            context, "repeat --queues for each: a worker serves one queue named \"%s\"", misspelt);
    FindingRow *finding =
        raise_finding(context, draft, "no live worker, %s due, oldest %s",
                      format_count(due->count).text, job_count_age(context, due).text);
    if (needs_several && draft.action == capacity->advice)
        finding->remedy = capacity->remedy;
}

/* Where the workers' rows do not say, an actor whose jobs have run of late has the benefit. */
static bool lacks_step_worker(const Builder *builder, const QueueRow *queue, const char *actor)
{
    return queue->live_workers > 0 &&
           (queue->runs_steps == FLAG_NO ||
            (queue->runs_steps == FLAG_UNKNOWN && builder_has(builder, NEEDS(RECENT)) &&
             actor_notes(builder, actor)->recent_attempts == 0));
}

/* Young steps raise nothing, since an application that drives its own run takes them at once. */
static void test_steps(const RuleContext *context)
{
    const Builder *builder = context->builder;
    Map steps_by_queue = {0};
    EACH (const WaitingGroup, group, builder->facts->waiting) {
        if (!group->is_step || group->state != WAITING_DUE || group->delay == DELAY_BLOCKED)
            continue;
        const ActorRow *actor = snapshot_find(builder->snapshot, TABLE_ACTORS, group->actor);
        const QueueRow *queue = snapshot_find(builder->snapshot, TABLE_QUEUES,
                                              claim_queue(actor, group->queue, group->routed));
        if (!actor_is_paused(actor) && lacks_step_worker(builder, queue, group->actor))
            job_count_add(map_obtain_text(&steps_by_queue, queue->row.key, sizeof(JobCount)),
                          group->count, group->first_scheduled_at);
    }
    EACH (const MapEntry, entry, steps_by_queue.entries) {
        const JobCount *steps = entry->record;
        RuleContext of_queue = *context;
        of_queue.queue = snapshot_find(builder->snapshot, TABLE_QUEUES, entry->key);
        FindingDraft draft = {.severity = SEVERITY_CRITICAL,
                              .since = steps->oldest,
                              .action = "start a worker with workflow execution on this queue"};
        if (job_count_is_held(&of_queue, steps))
            raise_finding(&of_queue, draft, "no worker runs workflows, %s due, oldest %s",
                          format_quantity(steps->count, "step").text,
                          job_count_age(context, steps).text);
    }
    map_free(&steps_by_queue);
}

static bool is_misspelling(const Builder *builder, const FindingRow *cause,
                           const FindingRow *effect)
{
    (void)builder;
    return lists(effect->subject_id, cause->subject_id);
}

const Rule rule_unserved = {
    .name = "unserved",
    .mark = "STARVED",
    .meaning = "Jobs are due, and no live worker serves their queue.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_DISPATCH,
    .explains = {{.effect = &rule_overprovisioned, .common = SAME_FLEET, .only_if = is_misspelling},
                 QUEUE_IS_BEHIND(SAME_QUEUE, NULL),
                 {.effect = &rule_not_claiming, .common = SAME_QUEUE},
                 {.effect = &rule_expired_lease, .common = SAME_QUEUE},
                 {.effect = &rule_saturated_actor, .common = SAME_QUEUE},
                 JOBS_PILE_UP(SAME_QUEUE)},
    .test = test,
    .test_once = test_steps,
};
