/* The rows of one snapshot, and notes on them. The steps fill it, and the rules only read it. */
#pragma once

#include "analysis/baseline.h"
#include "analysis/queue_notes.h"
#include "history/tally.h"
#include "model/policy.h"
#include "model/snapshot.h"

typedef struct {
    const Baseline *baseline;
    ARRAY(const ActorLoadRow *) loads;
    JobCount waiting;
    JobCount due;
    JobCount recent_failures;
    ARRAY(const WaitingGroup *) groups; /* all its waiting jobs */
    JobCount retrying;
    JobCount snoozing;                 /* aged from their creation */
    ARRAY(const RunningJob *) running; /* but for workflows' roots */
    ARRAY(const Attempt *)
    tries;                    /* of the recent span, oldest first, but for snoozes and denials */
    bool tries_are_unordered; /* only while they are gathered */
    double recent_attempts;
    const ErrorRow *top_error;
} ActorNotes;

typedef struct {
    const WorkerRow *row; /* NULL if it holds a job and has none */
    ARRAY(const RunningJob *) running;
    Instant last_attempt_ended_at; /* in the recent span, or 0 */
    Instant last_attempt_started_at;
} WorkerNotes;

typedef struct {
    const Facts *facts;
    const History *history;
    const Baselines *baselines;
    const Policy *policy;
    Snapshot *snapshot;
    Tally last_hour; /* by actor, with run times; the same whatever the window */
    Parts missing;
    Instant now;
    Instant window_start;
    double window_s;
    Map queue_notes;
    Map actor_notes;
    Map worker_notes; /* by id, also of workers that hold a job and have no row */
    /* By host, and under "" for all: the old worker that last registered and never sent a
     * heartbeat. */
    Map old_stillborn;
    Map workers_by_hash;            /* a WorkerNotes pointer */
    Map oldest_open_fires;          /* a JobCount by schedule id */
    struct ForecastInput *forecast; /* what it measured, which each window uses again */
} Builder;

void job_count_add(JobCount *counted, double count, Instant time);
void job_count_add_from(const Builder *builder, JobCount *counted, const char *queue, double count,
                        Instant time);
/* The queue with the largest share, or NULL. */
const char *job_count_main_queue(const JobCount *counted);
bool builder_has(const Builder *builder, Parts parts);
/* 0 if the parts were read whole, or else NAN, which stays NAN whatever is added to it. */
double builder_zero(const Builder *builder, Parts parts);
const char *builder_keep(const Builder *builder, const char *text);
Trend builder_trend(Builder *builder, const float *values, size_t count);
/* NAN unless the divisor is above 0. */
double ratio_of(double dividend, double divisor);

/* These add the row or the notes if need be. */
QueueRow *queue_row(Builder *builder, const char *queue);
ActorRow *actor_row(Builder *builder, const char *actor);
QueueNotes *obtain_queue_notes(Builder *builder, const char *queue);
ActorNotes *obtain_actor_notes(Builder *builder, const char *actor);
WorkerNotes *obtain_worker_notes(Builder *builder, const char *id);
FleetRow *fleet_row(Builder *builder);

/* These only read. Notes that were never taken are zero. */
const QueueNotes *queue_notes(const Builder *builder, const char *queue);
const ActorNotes *actor_notes(const Builder *builder, const char *actor);
const WorkerNotes *worker_notes(const Builder *builder, const char *id);

/* The jobs that finished in the last hour, or NULL if there are none. */
Totals *hour_totals(const Builder *builder, const char *actor);
const Baseline *actor_baseline(const Builder *builder, const char *actor);
/* The sweep of deadlines writes an attempt for a job that never took a slot. */
bool attempt_has_expired(const Attempt *attempt);
/* As compare_attempts has them. */
void order_attempts(const Attempt **attempts, size_t count);
/* NULL if it has no row. */
const WorkerRow *worker_of_attempt(const Builder *builder, const Attempt *attempt);

/* As the ledger records them, or else as configured for one of its queues, or else NAN. */
double slots_of_worker(const Policy *policy, const WorkerFact *worker);
bool actor_is_configured(const ActorRow *actor);
bool worker_has_never_beaten(const WorkerRow *worker);
bool actor_is_paused(const ActorRow *actor);
bool actor_is_at_cap(const ActorRow *actor);

void builder_free_notes(Builder *builder);
