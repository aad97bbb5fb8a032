/* What the user decides about findings: their thresholds, and which are muted. */
#pragma once

#include "base/buffer.h"

/* A number that the configuration may set. It is known by its address. */
typedef struct {
    const char *name;
    double standard;
    bool is_share;      /* so it cannot exceed 1 */
    bool is_fleet_wide; /* so no pattern can set it */
    const char *help;
} Threshold;

typedef struct {
    const Threshold *threshold;
    double value;
    const char *queues; /* a pattern, or NULL; at most one of the two is set */
    const char *actors;
} Override;

typedef struct {
    const char *kind; /* NULL for all */
    const char *pattern;
} Mute;

enum { DEFAULT_ROW_LIMIT = 20 * 1000 };

/* Its arena owns the patterns. */
typedef struct {
    double liveness_s;
    double goal_s; /* the value of goal_seconds where no pattern sets it */
    size_t row_limit;
    ARRAY(Override) overrides;
    ARRAY(Mute) mutes;
    Arena arena;
} Policy;

/* The thresholds that belong to no one rule. */
extern const Threshold held_seconds, goal_seconds, worker_slots, leader_silent_seconds,
    standby_lag_seconds;

Policy policy_standard(void);
double policy_value(const Policy *policy, const Threshold *threshold);
/* Either name may be NULL. An actor's pattern beats a queue's, and that the plain value. */
double policy_value_for(const Policy *policy, const Threshold *threshold, const char *queue,
                        const char *actor);
/* A worker beats about three times within its liveness, so by half of that one beat is missing. */
double overdue_heartbeat_s(const Policy *policy);
bool policy_mutes(const Policy *policy, const char *kind, const char *name);
void policy_free(Policy *policy);
