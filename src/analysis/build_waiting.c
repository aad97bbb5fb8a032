/* The jobs that are pending or scheduled. The row sets count them all, and verdicts fewer. */
#include "analysis/steps.h"

#include <math.h>

static void add_claimable(Builder *builder, const WaitingGroup *group, ActorRow *actor)
{
    Instant oldest = group->first_scheduled_at;
    QueueRow *queue = queue_row(builder, claim_queue(actor, group->queue, group->routed));
    actor->due += group->count;
    fleet_row(builder)->due += group->count;
    job_count_add_from(builder, &obtain_actor_notes(builder, group->actor)->due, queue->row.key,
                       group->count, oldest);
    QueueNotes *notes = obtain_queue_notes(builder, queue->row.key);
    notes->due += group->count;
    if (actor_is_paused(actor)) {
        obtain_queue_notes(builder, group->queue)->due_paused += group->count;
        return;
    }
    if (!actor_is_configured(actor) && builder_has(builder, NEEDS(ACTORS)))
        obtain_queue_notes(builder, group->queue)->due_unconfigured += group->count;
    job_count_add(&notes->claimable, group->count, oldest);
    if (!isnan(actor->max_concurrent))
        notes->due_under_caps += group->count;
}

static void add_due(Builder *builder, const WaitingGroup *group, QueueRow *queue, ActorRow *actor)
{
    queue->depth += group->count;
    queue->oldest_due_at =
        instant_earlier(queue->oldest_due_at, group->first_scheduled_at - group->blocked_for);
    if (group->delay != DELAY_BLOCKED)
        add_claimable(builder, group, actor);
}

static void add_armed(Builder *builder, const WaitingGroup *group, QueueRow *queue)
{
    queue->scheduled_depth += group->count;
    queue->wave_min_scheduled_at =
        instant_earlier(queue->wave_min_scheduled_at, group->first_scheduled_at);
    queue->wave_max_scheduled_at =
        instant_later(queue->wave_max_scheduled_at, group->last_scheduled_at);
    if (group->first_scheduled_at != INSTANT_NONE && group->last_scheduled_at <= builder->now &&
        group->delay != DELAY_BLOCKED)
        job_count_add(&obtain_queue_notes(builder, group->queue)->overdue_armed, group->count,
                      group->first_scheduled_at);
}

void build_waiting(Builder *builder)
{
    EACH (const WaitingGroup, group, builder->facts->waiting) {
        QueueRow *queue = queue_row(builder, group->queue);
        ActorRow *actor = actor_row(builder, group->actor);
        actor->backlog += group->count;
        job_count_add_from(builder, &obtain_actor_notes(builder, group->actor)->waiting,
                           queue->row.key, group->count, group->first_scheduled_at);
        if (group->state == WAITING_DUE)
            add_due(builder, group, queue, actor);
        else if (group->state == WAITING_ARMED)
            add_armed(builder, group, queue);
    }
}
