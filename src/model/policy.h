/* What the user decides about findings: their thresholds, and which are muted. */
#pragma once

#include "base/buffer.h"

/* A number that the configuration may set. It is known by its address. */
typedef struct {
    const char *name;
    double standard;
    bool is_share;      /* so it cannot exceed 1 */
    bool is_fleet_wide; /* so no pattern can set it */
    bool is_of_queues;  /* so no pattern of actors can set it */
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
    double goal_s; /* the value of goal_seconds where no pattern sets it, or NAN for its default */
    double start_within_s;    /* likewise, but NAN until the user sets it */
    double objective_percent; /* likewise */
    size_t row_limit;
    bool skips_sizing; /* nothing will show it, so its replay is saved */
    ARRAY(Override) overrides;
    ARRAY(Mute) mutes;
    Arena arena;
} Policy;

/* A queue's promise: this share of its jobs starts within this time. */
typedef struct {
    double start_within_s;
    double share; /* below 1 */
    bool is_set;  /* the user gave either number, so the promise is theirs */
} Objective;

/* The thresholds that belong to no one rule. */
extern const Threshold held_seconds, goal_seconds, start_within_seconds, objective_percent,
    worker_slots, leader_silent_seconds, standby_lag_seconds;

Policy policy_standard(void);
double policy_value(const Policy *policy, const Threshold *threshold);
/* Either name may be NULL. An actor's pattern beats a queue's, and that the plain value. */
double policy_value_for(const Policy *policy, const Threshold *threshold, const char *queue,
                        const char *actor);
/* Whether the user chose it, so that missing it counts even where that is usual. */
bool policy_sets_goal(const Policy *policy, const char *queue, const char *actor);
/* With NULL, the objective of the queues that no pattern matches. */
Objective policy_objective(const Policy *policy, const char *queue);
/* A worker beats about three times within its liveness, so by half of that one beat is missing. */
double overdue_heartbeat_s(const Policy *policy);
bool policy_mutes(const Policy *policy, const char *kind, const char *name);
void policy_free(Policy *policy);
