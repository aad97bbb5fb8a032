/* What the user decides about findings: their thresholds, and which are muted. */
#pragma once

#include "base/buffer.h"

/* A number that the configuration may set. It is known by its address. */
typedef struct {
    const char *name;
    double standard;
    bool is_share; /* so it cannot exceed 1 */
    const char *help;
} Threshold;

typedef struct {
    const Threshold *threshold;
    double value;
} Override;

typedef struct {
    const char *kind; /* NULL for all */
    const char *pattern;
} Mute;

enum { DEFAULT_ROW_LIMIT = 20 * 1000 };

/* Its arena owns the patterns. */
typedef struct {
    double liveness_s;
    size_t row_limit;
    ARRAY(Override) overrides;
    ARRAY(Mute) mutes;
    Arena arena;
} Policy;

/* The thresholds that belong to no one rule. */
extern const Threshold held_seconds, leader_silent_seconds, standby_lag_seconds;

Policy policy_standard(void);
double policy_value(const Policy *policy, const Threshold *threshold);
bool policy_mutes(const Policy *policy, const char *kind, const char *name);
void policy_free(Policy *policy);
