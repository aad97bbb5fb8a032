/*
 * The rows of a snapshot. A number that is undefined or could not be read is NAN, a time
 * INSTANT_NONE, a text NULL and a flag FLAG_UNKNOWN. columns.c says what each field means.
 */
#pragma once

#include "model/facts.h"

typedef enum { FLAG_UNKNOWN, FLAG_NO, FLAG_YES } Flag;

typedef enum {
    SEVERITY_NONE,
    SEVERITY_INFO,
    SEVERITY_WARNING,
    SEVERITY_CRITICAL,
    SEVERITY_COUNT
} Severity;

/* Oldest first. NAN where nothing is known. */
typedef struct {
    const float *values;
    size_t count;
} Trend;

/* The row sets that take only some of their table's rows. */
typedef enum {
    IN_IMBALANCE = 1 << 0,
    IN_OVERPROVISIONING = 1 << 1,
    IN_DRAIN = 1 << 2,
    IN_ACTOR_BACKLOG = 1 << 3,
} Membership;

/* The start of every row. */
typedef struct {
    const char *key; /* its identity from one snapshot to the next */
    const char *queue;
    const char *actor;
    const char *mark;
    Severity severity;
    unsigned memberships;
} Row;

enum { HISTOGRAM_BARS = 8 };
extern const double histogram_bounds_s[HISTOGRAM_BARS - 1];

typedef struct {
    Row row;
    double depth;
    Instant oldest_due_at;
    double oldest_due_age_s;
    double scheduled_depth;
    Instant wave_min_scheduled_at;
    Instant wave_max_scheduled_at;
    double live_workers;
    double actor_capacity;
    double effective_capacity;
    double utilization;
    const char *no_utilization_reason;
    double terminalisations;
    Flag overprovisioned;
    double completions_per_second;
    const char *no_rate_reason;
    Flag has_traffic;
    double eta_seconds;
    const char *no_eta_reason;
    double net_per_second;
    const char *direction;
    double running;
    double queue_cap;
    double clean_p95_wait_s;
    double failed_share;
    double mean_busy_ratio;
    Trend depth_trend;
    Trend throughput_trend;
    Trend failure_trend;
    Trend p95_trend;
    Trend wait_histogram;
} QueueRow;

typedef struct {
    Row row;
    const char *segment;
    double count;
    double p50_wait_s;
    double p95_wait_s;
    double max_wait_s;
} WaitRow;

typedef struct {
    Row row;
    double backlog;
    double running;
    double max_concurrent;
    const char *no_saturation_reason;
    double saturation;
    double unservable_backlog;
    double due;
    double oldest_due_age_s;
} ActorRow;

typedef struct {
    Row row;
    const char *worker_id;
    const char *hostname;
    double pid;
    const char *label;
    Texts queues;
    Instant started_at;
    Instant last_seen_at;
    double heartbeat_age_s;
    Flag live;
    Flag leader;
    double busy_ms;
    double observed_ms;
    double busy_ratio;
    double running;
    double slots;
    double slot_load;
    Trend busy_trend;
} WorkerRow;

typedef struct {
    Row row;
    const char *schedule_id;
    const char *name;
    const char *cron_expr;
    const char *timezone;
    const char *dst_strategy;
    Flag enabled;
    const char *disabled_by;
    Instant next_fire_at;
    Instant last_fired_at;
    double consecutive_failures;
    double fires_window;
    double cleared_window;
    double fires_prior;
    double cleared_prior;
    double outstanding;
    Flag runaway_trending;
    Flag tracked;
    const char *verdict;
} ScheduleRow;

typedef struct {
    Row row;
    double recent_attempts;
    double recent_failures;
    double failed_share;
    double outcomes[OUTCOME_COUNT];
} FailureRow;

typedef struct {
    Row row;
    const char *error_class;
    double jobs;
    double recent_attempts;
    Instant last_at;
    const char *job_id;
} ErrorRow;

typedef struct {
    Row row;
    const char *job_id;
    const char *worker_id;
    double age_s;
    double heartbeat_age_s;
    double lease_left_s;
} RunningRow;

typedef struct {
    Row row;
    const char *kind;
    const char *subject;
    const char *subject_id; /* the key of the subject's row */
    Texts queues;           /* of an actor's finding: wherever the jobs concerned are */
    const char *evidence;
    const char *action;
    Instant since;
    double held_s;
    Flag muted;
    const char *cause; /* the key of the finding that this one folds under */
} FindingRow;

typedef struct {
    Row row;
    double sequence;
    Instant at;
    const char *kind;
    const char *text;
} EventRow;

/* The one row of fleet-wide figures. */
typedef struct {
    Row row;
    double live_workers;
    double due;
    double running;
    double done_per_second;
    double failed_share;
    const char *leader_state; /* ok, silent or none */
    const char *leader;
    Instant leader_seen_at;
    Instant history_starts_at; /* only if that is inside the window */
    Flag standby;
    Flag replay_paused;
    double replay_lag_s;
    Flag replay_is_behind; /* so far that the fleet's present health is unknown */
    Flag counts_deferrals;
} FleetRow;
