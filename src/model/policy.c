#include "model/policy.h"

#include "base/text.h"

const Threshold held_seconds = {"held_seconds", 60, .help = "a due job older than this is held"};
const Threshold leader_silent_seconds = {"leader_silent_seconds", 60,
                                         .help = "how long the leader may be silent"};
const Threshold standby_lag_seconds = {
    "standby_lag_seconds", 60,
    .help = "on a standby that lags more, the fleet's health is unknown"};

Policy policy_standard(void)
{
    return (Policy){.liveness_s = 30, .row_limit = DEFAULT_ROW_LIMIT};
}

double policy_value(const Policy *policy, const Threshold *threshold)
{
    double value = threshold->standard;
    EACH (const Override, override, policy->overrides)
        if (override->threshold == threshold)
            value = override->value;
    return value;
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
