#include "rules/policy.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "rules/kinds.h"

#define ANY 1e9

const ThresholdInfo threshold_info[THRESHOLD_COUNT] = {
    [THRESHOLD_HELD_SECONDS] = {"held_seconds", 60, ANY},
    [THRESHOLD_STARVED_UTILIZATION] = {"starved_utilization", 1, ANY},
    [THRESHOLD_STARVED_CRITICAL_UTILIZATION] = {"starved_critical_utilization", 2, ANY},
    [THRESHOLD_STRAND_P95_MULTIPLE] = {"strand_p95_multiple", 4, ANY},
    [THRESHOLD_SLOW_DRAIN_WINDOWS] = {"slow_drain_windows", 1, ANY},
    [THRESHOLD_OCCUPIED_BUSY_RATIO] = {"occupied_busy_ratio", 0.1, ANY},
    [THRESHOLD_IDLE_BUSY_RATIO] = {"idle_busy_ratio", 0.01, ANY},
    [THRESHOLD_CRON_LATE_SECONDS] = {"cron_late_seconds", 120, ANY},
    [THRESHOLD_STORM_ATTEMPTS] = {"storm_attempts", 20, ANY},
    [THRESHOLD_STORM_SHARE] = {"storm_share", 0.2, 1},
    [THRESHOLD_STORM_CRITICAL_SHARE] = {"storm_critical_share", 0.5, 1},
    [THRESHOLD_LEASE_EXPIRED_SECONDS] = {"lease_expired_seconds", 60, ANY},
    [THRESHOLD_PROMOTION_LATE_SECONDS] = {"promotion_late_seconds", 60, ANY},
    [THRESHOLD_LEADER_SILENT_SECONDS] = {"leader_silent_seconds", 60, ANY},
    [THRESHOLD_STANDBY_LAG_SECONDS] = {"standby_lag_seconds", 60, ANY},
};

Policy policy_standard(void)
{
    Policy policy = {.liveness_s = 30, .row_limit = DEFAULT_ROW_LIMIT};
    for (int i = 0; i < THRESHOLD_COUNT; i++)
        policy.thresholds[i] = threshold_info[i].standard;
    return policy;
}

bool policy_set_threshold(Policy *policy, const char *name, const char *value, Buffer *error)
{
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        const ThresholdInfo *info = &threshold_info[i];
        if (strcasecmp(name, info->name) != 0)
            continue;
        double number = 0;
        if (!text_to_number(value, &number) || number < 0 || number > info->highest)
            return fail(error, "%s must be a number from 0 to %.0f", info->name, info->highest);
        policy->thresholds[i] = number;
        return true;
    }
    fail(error, "unknown threshold \"%s\"; the thresholds are", name);
    for (int i = 0; i < THRESHOLD_COUNT; i++)
        buffer_printf(error, "%s %s", i ? "," : "", threshold_info[i].name);
    return false;
}

bool policy_add_mutes(Policy *policy, const char *kind, const char *patterns, Buffer *error)
{
    bool every_kind = strcmp(kind, "*") == 0 || strcasecmp(kind, "all") == 0;
    const KindInfo *info = kind_named(kind);
    if (!info && !every_kind) {
        fail(error, "unknown kind of finding \"%s\"; the kinds are all", kind);
        for (int i = 0; i < KIND_COUNT; i++)
            buffer_printf(error, ", %s", kind_info[i].name);
        return false;
    }
    size_t before = policy->mutes.count;
    while (*(patterns += strspn(patterns, ", \t"))) {
        size_t length = strcspn(patterns, ",");
        size_t trimmed = length;
        while (strchr(" \t", patterns[trimmed - 1]))
            trimmed--;
        ARRAY_PUSH(policy->mutes,
                   (Mute){info ? info->name : "*", text_keep(&policy->arena, patterns, trimmed)});
        patterns += length;
    }
    return policy->mutes.count > before || fail(error, "name the subjects to mute, or * for all");
}

bool policy_mutes(const Policy *policy, const char *kind, const char *name)
{
    EACH (const Mute, mute, policy->mutes)
        if ((*mute->kind == '*' || strcmp(mute->kind, kind) == 0) &&
            text_matches(mute->pattern, name))
            return true;
    return false;
}

void policy_free(Policy *policy)
{
    ARRAY_FREE(policy->mutes);
    arena_free(&policy->arena);
}
