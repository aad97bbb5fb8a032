/* What the user decides about findings: their thresholds, and which are muted. */
#pragma once

#include "base/buffer.h"

typedef enum {
    THRESHOLD_HELD_SECONDS,
    THRESHOLD_STARVED_UTILIZATION,
    THRESHOLD_STARVED_CRITICAL_UTILIZATION,
    THRESHOLD_STRAND_P95_MULTIPLE,
    THRESHOLD_SLOW_DRAIN_WINDOWS,
    THRESHOLD_OCCUPIED_BUSY_RATIO,
    THRESHOLD_IDLE_BUSY_RATIO,
    THRESHOLD_CRON_LATE_SECONDS,
    THRESHOLD_STORM_ATTEMPTS,
    THRESHOLD_STORM_SHARE,
    THRESHOLD_STORM_CRITICAL_SHARE,
    THRESHOLD_LEASE_EXPIRED_SECONDS,
    THRESHOLD_PROMOTION_LATE_SECONDS,
    THRESHOLD_LEADER_SILENT_SECONDS,
    THRESHOLD_STANDBY_LAG_SECONDS,
    THRESHOLD_COUNT
} Threshold;

typedef struct {
    const char *name;
    double standard;
    double highest;
} ThresholdInfo;

typedef struct {
    const char *kind; /* or "*" */
    const char *pattern;
} Mute;

enum { DEFAULT_ROW_LIMIT = 20 * 1000 };

typedef struct {
    double liveness_s;
    size_t row_limit;
    double thresholds[THRESHOLD_COUNT];
    ARRAY(Mute) mutes;
    Arena arena;
} Policy;

extern const ThresholdInfo threshold_info[THRESHOLD_COUNT];

Policy policy_standard(void);
bool policy_set_threshold(Policy *policy, const char *name, const char *value, Buffer *error);
/* Patterns are shell wildcards, separated by commas. */
bool policy_add_mutes(Policy *policy, const char *kind, const char *patterns, Buffer *error);
bool policy_mutes(const Policy *policy, const char *kind, const char *name);
void policy_free(Policy *policy);
