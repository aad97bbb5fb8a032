/* A seeded simulator of TaskQ's dispatch, with workers of 0.2.2 and of the newer source. */
#pragma once

#include "fleet.h"

enum { MAX_SIM_ACTORS = 4, MAX_SIM_WORKERS = 200, MAX_SIM_SLOTS = 16 };

/* Times are seconds since the simulation began. */
typedef struct {
    double due_at;
    double run_s;
    double claimed_at;
    double ended_at; /* 0 until it has a slot */
    int actor;
    int worker;
} SimJob;

typedef struct {
    const char *name;
    const char *queue;
    double cap;         /* 0 for none */
    ARRAY(SimJob) jobs; /* all that will ever come, in the order in which they do */
    size_t arrived;
    size_t claimed;
    int running;
} SimActor;

typedef struct {
    double started_at;
    int slots;
    double claims_at; /* infinite while it has no room */
    double next_end_at;
    int held;
    SimJob *jobs[2 * MAX_SIM_SLOTS]; /* those in a slot first, and then the buffer in its order */
} SimWorker;

/* Every worker serves the queues q and r. A copy can be run on without changing the original's
 * past. */
typedef struct {
    bool is_old;
    double now;
    double added_s_per_job; /* a job slows by this for each other one that runs with it */
    double knee;            /* if set, a job takes twice its time when this many run at once */
    double steepness;       /* the power by which it then slows further */
    int in_slots;
    int turn;
    unsigned short seed[3];
    int actor_count;
    int worker_count;
    SimActor actors[MAX_SIM_ACTORS];
    SimWorker workers[MAX_SIM_WORKERS];
} Sim;

double sim_uniform(Sim *sim, double low, double high);
/* Run times are log-normal, with that mean and that deviation of their logarithm. */
void sim_add_job(Sim *sim, int actor, double due_at, double mean_s, double spread);
/* How many times its own time a job takes, when so many run at once. */
double sim_slowing(const Sim *sim, int at_once);
void sim_add_workers(Sim *sim, int count, int slots);
void sim_run_until(Sim *sim, double until);
/* The seconds until no job of q is due, or infinity if that is not within the patience. */
double sim_run_until_clear(Sim *sim, double patience_s);
/* What the program makes of its ledger now. The caller releases it. */
Snapshot *sim_snapshot(const Sim *sim, double goal_s);
void sim_free(Sim *sim);
