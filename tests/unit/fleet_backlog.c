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
    EACH (const FleetJob, job, *jobs) {
        if (job->like->state >= RUNNING)
            continue;
        ARRAY_PUSH(facts->waiting, (WaitingGroup){
                                       .queue = job->queue,
                                       .actor = job->actor,
                                       .state = state_of(facts, job),
                                       .routed = job->like->routed,
                                       .first_created_at = job->scheduled_at,
                                       .count = 1,
                                       .first_scheduled_at = job->scheduled_at,
                                       .last_scheduled_at = job->scheduled_at,
                                       .is_fire = job->like->schedule != NULL,
                                       .fire = job->fire,
                                   });
    }
}
