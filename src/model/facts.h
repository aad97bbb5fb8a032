/* What one refresh read of the present. A null in the ledger is NAN or NULL here. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "base/texts.h"
#include "base/uuid.h"
#include "model/waiting.h"

/* The pieces of a refresh that can fail, or be still loading, apart from each other. */
typedef enum {
    PART_WAITING,
    PART_RUNNING,
    PART_WORKERS,
    PART_ACTORS,
    PART_QUEUES,
    PART_SCHEDULES,
    PART_LEADER,
    PART_FINISHED,
    PART_FIRES,
    PART_BUSY,
    PART_RECENT,
    PART_EARLIER, /* what only baselines need of the history, and the occasional facts */
    PART_COUNT
} Part;

typedef unsigned Parts;
#define NEEDS(part) (1U << PART_##part)

/* The ledger keeps no history of these. */
#define UNKNOWN_IN_THE_PAST                                                                        \
    (NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(QUEUES) | NEEDS(SCHEDULES) | NEEDS(LEADER) |           \
     NEEDS(FIRES) | NEEDS(BUSY))

typedef enum {
    OUTCOME_SUCCEEDED,
    OUTCOME_FAILED,
    OUTCOME_CANCELLED,
    OUTCOME_CRASHED,
    OUTCOME_ABANDONED,
    OUTCOME_COUNT
} Outcome;

typedef struct {
    const char *id;
    const char *queue;
    const char *actor;
    const char *worker_id;
    Instant scheduled_at;
    Instant started_at;
    Instant heartbeat_at;
    Instant lease_expires_at;
    Instant created_at;
    Instant cancel_requested_at;
    double priority;
    double progress; /* its progress_seq */
    bool cancelling;
    bool routed;
    bool is_flow_root; /* stands for a workflow's whole run, and is no work */
    bool is_step;      /* of a workflow; an application may run it, with no row in workers */
    bool is_fire;
    Fire fire;
} RunningJob;

typedef struct {
    const char *id;
    int64_t hash;
    const char *hostname;
    double pid;
    const char *label;
    Texts queues;
    Instant started_at;
    Instant last_seen_at;
    double slots;
    double row_age;  /* in transactions since it was written; NAN with only grants on columns */
    bool runs_steps; /* of workflows; if neither is set, its row does not say */
    bool refuses_steps;
    bool only_polls; /* no enqueue wakes it */
} WorkerFact;

typedef struct {
    const char *actor;
    const char *queue;
    double max_concurrent;
    double max_pending;
    double row_age; /* as a worker's */
} ActorFact;

typedef struct {
    const char *queue;
    double number;
} QueueFact;

typedef struct {
    const char *id; /* NULL if there is none */
    Instant finished_at;
    const char *error_class;
} FireJob;

typedef struct {
    const char *id;
    int64_t hash;
    const char *actor;
    const char *name;
    const char *cron_expr;
    const char *timezone;
    const char *dst_strategy;
    bool enabled;
    const char *disabled_by;
    Instant next_fire_at;
    Instant last_fired_at;
    double consecutive_failures;
    FireJob failed_job; /* of its latest fire to have ended, if that failed */
} ScheduleFact;

typedef enum { FIRE_WAITING, FIRE_RUNNING, FIRE_CLEARED } FireStage;

/* A job that TaskQ 0.2.2 may have fired. Its "schedule" is the hash of a FireKey. */
typedef struct {
    Fire fire;
    FireStage stage;
} FireCandidate;

typedef ARRAY(FireCandidate) FireCandidates;

typedef struct {
    int64_t hash;           /* of a schedule's actor and identity key */
    int64_t utc_offsets[2]; /* of its zone, now and before any change of the clocks */
} FireKey;

/* A reservation bucket with no free slot. */
typedef struct {
    const char *name;
    double slots;
    Texts actors; /* that hold them; an item may be NULL */
} FullBucket;

typedef struct {
    const char *worker_id; /* NULL without a leader */
    Instant last_seen_at;
} LeaderFact;

typedef struct {
    const char *host;
    const char *database;
    const char *schema;
    bool standby;
    bool replay_paused;
    double replay_lag_s;
    bool is_old_release;        /* the ledger has the columns of TaskQ 0.2.2 */
    bool counts_deferrals;      /* false there, and also without a grant */
    const char *missing_grants; /* optional columns that the role may not read, or NULL */
} Source;

/* A crashed attempt of a job that has crashed more than once. */
typedef struct {
    const char *job_id;
    const char *actor;
    const char *queue;
    bool job_is_lost; /* it has used up its attempts */
    Instant started_at;
    Instant finished_at;
} Crash;

typedef enum { HOLDER_NONE, HOLDER_BACKEND, HOLDER_SLOT, HOLDER_PREPARED } HolderKind;

/* What keeps vacuum from removing the dead rows of jobs. */
typedef struct {
    HolderKind holder;
    const char *name;
    const char *role;
    const char *application;
    Instant since;
    double transactions;
    double dead_rows;
    double live_rows;
    Instant vacuumed_at;
} Horizon;

typedef ARRAY(QueueFact) QueueFacts;

typedef struct Facts {
    Instant now;
    Instant heard_at; /* when heartbeats are judged: before now if a standby may be cut off */
    bool is_past;     /* so workers, caps and the leader are not known */
    Source source;
    const char *errors[PART_COUNT];

    ARRAY(WaitingGroup) waiting;
    ARRAY(StalledRun) stalled_runs;
    ARRAY(RunningJob) running;
    Map stuck_retries; /* the ids of running jobs whose attempt's number is taken */
    ARRAY(WorkerFact) workers;
    ARRAY(ActorFact) actors;
    QueueFacts queue_caps;
    ARRAY(ScheduleFact) schedules;
    ARRAY(FullBucket) full_buckets; /* none, too, if the role may not read them */
    LeaderFact leader;
    ARRAY(Fire) undated_fires; /* terminal, without a finished_at */
    /* These three are read only on TaskQ 0.2.2. */
    Map fire_keys; /* a FireKey by schedule id */
    FireCandidates open_fire_candidates;
    Map crowded_cron_actors; /* with too many unfinished jobs to look through */
    Instant older_job_at;    /* some job that finished before the widest window, or none */

    /* The next two are read less often, so take them from the facts that this points to. */
    const struct Facts *occasional;
    ARRAY(Crash) crashes;
    Horizon horizon;

    double read_s; /* the server's time for all of them */
    Arena arena;
} Facts;

extern const char *const part_names[PART_COUNT];

Facts facts_new(void);
void facts_free(Facts *facts);
