#include "model/policy.h"

#include <math.h>

#include "base/text.h"

const Threshold held_seconds = {"held_seconds", 60, .help = "a due job older than this is held"};
const Threshold goal_seconds = {"goal", 600, .help = "the seconds in which a backlog should clear"};
const Threshold start_within_seconds = {"start_within", 60, .is_of_queues = true,
                                        .help = "the seconds in which a due job should start"};
const Threshold objective_percent = {"objective", 99, .is_of_queues = true,
                                     .help = "the percentage of jobs that should start in time"};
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
    return (Policy){.liveness_s = 30,
                    .goal_s = NAN,
                    .start_within_s = NAN,
                    .objective_percent = NAN,
                    .row_limit = DEFAULT_ROW_LIMIT};
}

double policy_value(const Policy *policy, const Threshold *threshold)
{
    return policy_value_for(policy, threshold, NULL, NULL);
}

static double option_value(const Policy *policy, const Threshold *threshold)
{
    if (threshold == &goal_seconds)
        return policy->goal_s;
    if (threshold == &start_within_seconds)
        return policy->start_within_s;
    if (threshold == &objective_percent)
        return policy->objective_percent;
    return NAN;
}

/* NAN where the threshold is left at its default. */
static double chosen_value(const Policy *policy, const Threshold *threshold, const char *queue,
                           const char *actor)
{
    double plain = option_value(policy, threshold);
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

double policy_value_for(const Policy *policy, const Threshold *threshold, const char *queue,
                        const char *actor)
{
    double value = chosen_value(policy, threshold, queue, actor);
    return isnan(value) ? threshold->standard : value;
}

bool policy_sets_goal(const Policy *policy, const char *queue, const char *actor)
{
    return !isnan(chosen_value(policy, &goal_seconds, queue, actor));
}

Objective policy_objective(const Policy *policy, const char *queue)
{
    return (Objective){
        .start_within_s = policy_value_for(policy, &start_within_seconds, queue, NULL),
        .share = policy_value_for(policy, &objective_percent, queue, NULL) / 100,
        .is_set = !isnan(chosen_value(policy, &start_within_seconds, queue, NULL)) ||
                  !isnan(chosen_value(policy, &objective_percent, queue, NULL)),
    };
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
