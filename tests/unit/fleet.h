/*
 * Fleets described as data and judged in memory, with no database. Times are seconds before the
 * snapshot. A name that is left out is "a" for an actor and "q" for a queue, and a count is 1.
 */
#pragma once

#include "rules/judge.h"

/* 2026-03-01 03:14:07Z */
#define FLEET_NOW (INT64_C(825650047) * SECOND)

enum { PAUSED = -1, NO_WORKER = -1 };

typedef struct {
    const char *name; /* ends the list if it is NULL */
    const char *queue;
    double cap;         /* 0 for none, or PAUSED */
    double max_pending; /* 0 for none */
} FleetActor;

typedef struct {
    int count;          /* ends the list if it is 0 */
    const char *queues; /* joined by + */
    const char *host;   /* QUEUES-host if left out */
    double up;          /* 600 if left out */
    double silent;
    double slots; /* 0 for unrecorded */
} FleetWorkers;

typedef enum { NO_JOBS, PENDING, ARMED, RUNNING, SUCCEEDED, FAILED, CRASHED, CANCELLED } FleetState;

typedef struct {
    FleetState state;
    int count;
    double age;   /* since the newest came due, started or finished, by its state */
    double every; /* each further job is this much older */
    double wait;
    double run;
    const char *actor;
    const char *queue;
    const char *schedule;
    const char *error;    /* BoomError if left out */
    int worker;           /* counts from 1; by default the queue's workers take turns */
    double lease_expired; /* 0 for a sound lease */
    double cancelled;     /* how long ago that was asked for */
    bool cancelling;
    bool routed;
} FleetJobs;

typedef struct {
    const char *name; /* ends the list if it is NULL */
    const char *actor;
    const char *disabled_by;
    double late;
    double failures;
} FleetSchedule;

typedef struct {
    FleetActor actors[16];
    FleetWorkers workers[12];
    FleetJobs jobs[48];
    const FleetJobs *more_jobs; /* where that list is too short */
    size_t more_job_count;
    FleetSchedule schedules[6];
    bool no_leader;
    double leader_silent;
    Window window;
    double later;                 /* moves the snapshot's instant, and the fleet with it */
    void (*adjust)(Facts *facts); /* for whatever the above cannot say */
} Fleet;

/* The policy and the journal may be NULL. The caller releases the snapshot. */
Snapshot *fleet_snapshot(const Fleet *fleet, const Policy *policy, EventLog *event_log);
/* Each reads kind:subject:severity, and then <kind if it is folded. Valid until the next call. */
const char *findings_of(const Snapshot *snapshot);

/* One job of a description, for the files that build a fleet. */
typedef struct {
    const FleetJobs *like;
    const char *actor;
    const char *queue;
    Uuid id;
    Instant scheduled_at;
    Instant started_at;
    Instant finished_at;
    const WorkerFact *worker;
    Fire fire; /* if it has a schedule */
} FleetJob;

typedef ARRAY(FleetJob) FleetJobList;

void fleet_add_backlog(Facts *facts, const FleetJobList *jobs);
History fleet_history(const Facts *facts, const FleetJobList *jobs, Window window);
