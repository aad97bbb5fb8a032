#include "model/policy.h"

#include "base/text.h"

const Threshold held_seconds = {"held_seconds", 60, .help = "a due job older than this is held"};
const Threshold goal_seconds = {"goal", 600, .help = "the seconds in which a backlog should clear"};
const Threshold worker_slots = {
    "worker_slots", 0,
    .help = "each worker's slots, where the ledger does not record them; 0 infers them"};
const Threshold leader_silent_seconds = {"leader_silent_seconds", 60, .is_fleet_wide = true,
                                         .help = "how long the leader may be silent"};
const Threshold standby_lag_seconds = {
    "standby_lag_seconds", 60, .is_fleet_wide = true,
    .help = "on a standby that lags more, the fleet's health is unknown"};

Policy policy_standard(void)
{
    return (Policy){
        .liveness_s = 30, .goal_s = goal_seconds.standard, .row_limit = DEFAULT_ROW_LIMIT};
}

double policy_value(const Policy *policy, const Threshold *threshold)
{
    return policy_value_for(policy, threshold, NULL, NULL);
}

double policy_value_for(const Policy *policy, const Threshold *threshold, const char *queue,
                        const char *actor)
{
    double plain = threshold == &goal_seconds ? policy->goal_s : threshold->standard;
    const double *of_queue = NULL;
    const double *of_actor = NULL;
    EACH (const Override, override, policy->overrides) {
        if (override->threshold != threshold)
            continue;
        if (!override->queues && !override->actors)
            plain = override->value;
        else if (override->queues && text_matches(override->queues, queue))
            of_queue = &override->value;
        else if (override->actors && text_matches(override->actors, actor))
            of_actor = &override->value;
    }
    if (of_actor)
        return *of_actor;
    return of_queue ? *of_queue : plain;
}

double overdue_heartbeat_s(const Policy *policy)
{
    return policy->liveness_s / 2;
}

bool policy_mutes(const Policy *policy, const char *kind, const char *name)
{
    EACH (const Mute, mute, policy->mutes)
        if ((!mute->kind || text_equal(mute->kind, kind)) && text_matches(mute->pattern, name))
            return true;
    return false;
}

void policy_free(Policy *policy)
{
    ARRAY_FREE(policy->overrides);
    ARRAY_FREE(policy->mutes);
    arena_free(&policy->arena);
}
