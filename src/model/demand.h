/*
 * A span's jobs and the workers that could serve them, ready to be replayed. It never changes once
 * it is sized, and the snapshots of several refreshes may share it.
 */
#pragma once

#include <stdatomic.h>

#include "base/map.h"
#include "model/policy.h"
#include "model/rows.h"

enum { HOURS_IN_DAY = 24, LOAD_STEPS = 168 };
/* A replay that cannot be cut down to this many times Demand.most_jobs is not made. */
enum { MOST_EXCESS = 8 };

typedef struct {
    Instant due_at;
    float run_s;
    float wait_s; /* as it really waited, which orders the jobs of a batch */
    uint32_t flow : 31;
    uint32_t is_carried_over : 1; /* from before what is replayed: it takes a slot, and no budget */
} DemandJob;

typedef ARRAY(DemandJob) DemandJobs;

/* One actor's jobs in one queue. Both are indexes into their pool. */
typedef struct {
    uint32_t queue;
    uint32_t actor;
    double jobs; /* that ran, in the whole span */
    double work_s;
} DemandFlow;

typedef struct {
    const char *name;
    double cap; /* NAN for none */
} DemandActor;

/* Workers that have the same queues and slots. */
typedef struct {
    double count;
    double slots;
    size_t queue_count;
} WorkerKind;

/* What a number of workers would have given one queue. */
typedef struct {
    double attainment;
    double p95_wait_s;
} ReplayResult;

typedef struct {
    const char *name;
    Objective objective;
    double cap;             /* NAN for none */
    ARRAY(uint32_t) kinds;  /* that serve it, never none; those with the most queues first */
    bool has_unknown_runs;  /* some of its jobs wait, and nothing tells how long they will run */
    float load[LOAD_STEPS]; /* the slots that each step's arrivals would keep busy */

    double workers_enough;    /* NAN if no number is */
    ReplayResult with_enough; /* or else with any number */
    ReplayResult with_present;
    float workers_by_hour[HOURS_IN_DAY];
} DemandQueue;

/* The queues that share workers, directly or by way of others, and those workers. */
typedef struct {
    ARRAY(DemandQueue) queues;
    ARRAY(DemandActor) actors;
    ARRAY(DemandFlow) flows;
    ARRAY(WorkerKind) kinds;
    DemandJobs jobs;  /* oldest first */
    double stretch_s; /* if they were too many, the length of the busiest stretch, which is kept */
    bool has_drawn_jobs; /* whose times were drawn from a digest */
    bool lacks_jobs; /* the history holds only samples of one of its actors, so it is not sized */
    bool awaits_replay;
    bool is_too_large; /* so it has no jobs, and is not sized */
} WorkerPool;

typedef struct {
    WorkerPool *pool;
    uint32_t index;
} QueuePlace;

typedef struct {
    atomic_int references;
    Instant from;
    Instant to;
    uint64_t signature; /* of the workers and caps that it was made with */
    bool is_whole;      /* the history had all of the span, also for busy actors */
    size_t step_count;  /* of each queue's load */
    size_t most_jobs;   /* that one replay should take */
    ARRAY(WorkerPool *) pools;
    Map places; /* a QueuePlace by name */
    Arena arena;
} Demand;

Demand *demand_new(void);
/* Both accept NULL. */
Demand *demand_retain(Demand *demand);
void demand_release(Demand *demand);
/* NULL if the demand is, or if the queue had no worker and no job. */
const DemandQueue *demand_queue(const Demand *demand, const char *name);
/* The live workers that serve a queue. */
double pool_workers(const WorkerPool *pool, const DemandQueue *queue);
/* Why its jobs cannot be replayed, or NULL. */
const char *pool_why_unsized(const WorkerPool *pool);
void demand_jobs_sort(DemandJobs *jobs);
/* Makes a job that was due before an instant what is left of it then. False if nothing is. */
bool demand_job_carry_over(DemandJob *job, Instant at);
