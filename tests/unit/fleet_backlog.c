/* What the statements of sql/backlog/ would read of a described fleet. */
#include "fleet.h"

static WaitingState state_of(const Facts *facts, const FleetJob *job)
{
    if (job->like->state == ARMED)
        return WAITING_ARMED;
    return job->scheduled_at <= facts->now ? WAITING_DUE : WAITING_LATER;
}

void fleet_add_backlog(Facts *facts, const FleetJobList *jobs)
{
    Instant lately = facts->now - RECENT_SPAN;
    facts->knows_departed = true;
    EACH (const FleetJob, job, *jobs) {
        if (job->like->state > RUNNING && job->scheduled_at <= lately && job->started_at > lately)
            ARRAY_PUSH(facts->departed, (QueueFact){job->queue, 1});
        if (job->like->state >= RUNNING)
            continue;
        ARRAY_PUSH(facts->waiting, (WaitingGroup){
                                       .queue = job->queue,
                                       .actor = job->actor,
                                       .state = state_of(facts, job),
                                       .routed = job->like->routed,
                                       .due_before_recent_span = job->scheduled_at <= lately,
                                       .count = 1,
                                       .first_scheduled_at = job->scheduled_at,
                                       .last_scheduled_at = job->scheduled_at,
                                       .is_fire = job->like->schedule != NULL,
                                       .fire = job->fire,
                                   });
    }
}
