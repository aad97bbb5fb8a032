/* The jobs that are pending or scheduled. */
#include "analysis/steps.h"

static void add_due(Builder *builder, const WaitingGroup *group, QueueRow *queue, ActorRow *actor)
{
    Instant oldest = group->first_scheduled_at;
    queue->depth += group->count;
    queue->oldest_due_at = instant_earlier(queue->oldest_due_at, oldest);
    actor->due += group->count;
    fleet_row(builder)->due += group->count;
    const QueueRow *claimed_from =
        group->routed && actor_is_configured(actor) ? queue_row(builder, actor->row.queue) : queue;
    pile_add_from(builder, &actor_notes(builder, group->actor)->due, claimed_from, group->count,
                  oldest);
    QueueNotes *notes = queue_notes(builder, group->queue);
    notes->due_earlier += group->due_before_recent_span ? group->count : 0;
    if (actor_is_paused(actor)) {
        notes->due_paused += group->count;
        return;
    }
    if (!actor_is_configured(actor) && builder_has(builder, NEEDS(ACTORS)))
        notes->due_unconfigured += group->count;
    QueueNotes *claim_notes = queue_notes(builder, claimed_from->row.key);
    pile_add(&notes->runnable, group->count, oldest);
    pile_add(&claim_notes->claimable, group->count, oldest);
    if (actor_is_configured(actor) && !actor_is_at_cap(actor))
        pile_add(&claim_notes->free_to_run, group->count, oldest);
}

static void add_armed(Builder *builder, const WaitingGroup *group, QueueRow *queue)
{
    queue->scheduled_depth += group->count;
    queue->wave_min_scheduled_at =
        instant_earlier(queue->wave_min_scheduled_at, group->first_scheduled_at);
    queue->wave_max_scheduled_at =
        instant_later(queue->wave_max_scheduled_at, group->last_scheduled_at);
    if (group->first_scheduled_at != INSTANT_NONE && group->last_scheduled_at <= builder->now)
        pile_add(&queue_notes(builder, group->queue)->overdue_armed, group->count,
                 group->first_scheduled_at);
}

void build_waiting(Builder *builder)
{
    EACH (const WaitingGroup, group, builder->facts->waiting) {
        QueueRow *queue = queue_row(builder, group->queue);
        ActorRow *actor = actor_row(builder, group->actor);
        actor->backlog += group->count;
        pile_add_from(builder, &actor_notes(builder, group->actor)->waiting, queue, group->count,
                      group->first_scheduled_at);
        if (group->state == WAITING_DUE)
            add_due(builder, group, queue, actor);
        else if (group->state == WAITING_ARMED)
            add_armed(builder, group, queue);
    }
}
