/*
 * What the forecast's steps share while they measure a fleet. A workload is one actor's jobs in the
 * queue that they are claimed from, and becomes an ActorLoadRow.
 */
#pragma once

#include "analysis/builder.h"
#include "analysis/forecast/rates.h"
#include "model/release.h"

/* TaskQ's defaults. After an empty claim a worker sleeps for a poll, unless something wakes it. */
#define POLL_S 5.0
#define POLL_WITHOUT_NOTIFY_S 1.0
/* A worker that is stopped gives its jobs this long to end. */
#define SHUTDOWN_GRACE_S 30.0
/* With a free slot, a due job is claimed within a poll and a round trip. */
#define CLAIM_WITHIN_S (POLL_S + 1)

/* A recent attempt, or a running job. */
typedef struct {
    Instant due_at;
    Instant claimed_at;
    Instant began_at; /* later than the claim if it waited in a worker's buffer */
    Instant ended_at; /* the future while it runs */
    int64_t worker;
    bool is_try; /* and no denial */
    bool succeeded;
} JobTimes;

typedef struct {
    const ActorRow *actor;
    const Baseline *baseline;
    ActorLoadRow *row;
    ARRAY(const WaitingGroup *) armed;
    ARRAY(JobTimes) spans;
    Counts arrivals;
    size_t paused_steps; /* the newest, if no job began or ended in them though there was work */
    JobCount backlog;    /* due, or throttled */
    double due;
    Delay throttle;
    double with_identity;
    double awaiting_identity;

    bool is_backlogged; /* by more than what the next claim takes */
    bool had_long_waits;
    double peak_claimed;
    bool reaches_cap;
    Instant near_cap_since; /* if it does; a raised cap is first met then */
    Instant changed_at;     /* the last change of its workers or its cap during its backlog */
    double basis_s;
    double pace_per_s; /* the departures that the forecast counts on, measured or supposed */
    bool pace_is_inferred;
    double slots_in_use;
    double share_of_use; /* of the slots that are in use on its workers */
    double overdue;      /* jobs on live workers that are far past their usual time */
    double
        long_jobs; /* running jobs that should outlast a worker's shutdown, and their time left */
    double long_jobs_s;
    double success_share;
} Workload;

/* Shares of the workers' time, in slots. */
typedef struct {
    double slots;
    double overdue;
    double peak_claimed;
    double load;   /* that arrivals need */
    double work_s; /* slot-seconds that the backlog needs */
    double departures_per_s;
} Usage;

typedef struct {
    const WorkerFact *fact;
    ARRAY(JobTimes *) spans;
    double slots;
    double proven_slots; /* it has at least these */
    bool slots_are_assumed;
    double running; /* with its buffer */
    bool has_long_job;
} WorkerLoad;

typedef struct {
    QueueRow *row;
    ARRAY(Workload *) workloads;
    ARRAY(WorkerLoad *) workers; /* the live ones, oldest first */
    double paused;
    const char *paused_actor;
    double unconfigured;
    bool awaits_leader; /* an armed job or a fire is past its time */

    bool is_backlogged; /* some workload is */
    bool is_crowded;    /* its jobs have waited for a slot, so its workers were full */
    double slots;
    bool prefetches; /* some of its workers are of TaskQ 0.2.2, or the first one would be */
    bool only_polls;
    Instant last_claim_at;
    Usage own;
    Usage all; /* on its workers, with the other queues that they serve */
    bool is_full;
} QueueLoad;

typedef struct ForecastInput {
    Builder *builder;
    Instant now;
    Map workloads;    /* by queue and actor */
    Map queues;       /* a QueueLoad by name */
    Map worker_loads; /* the live workers, by hash */
    Map full_buckets; /* the name of a reservation with no free slot, by each actor that has one */
    const Attempt *last_attempt; /* that was gathered, and its workload */
    Workload *last_workload;
} ForecastInput;

/* The steps, in the order that they run. Those that take a queue run for each. */
ForecastInput forecast_input_gather(Builder *builder);
void measure_arrivals(const ForecastInput *input, QueueLoad *queue);
void measure_backlogs(const ForecastInput *input, QueueLoad *queue);
void measure_slots(ForecastInput *input);
void measure_departures(const ForecastInput *input, QueueLoad *queue);
void measure_limits(ForecastInput *input);
void compare_concurrency(const ForecastInput *input, const QueueLoad *queue,
                         const CapacityRow *row);
void expect_clearing(const ForecastInput *input, CapacityRow *row, const Scenario *scenario);
void forecast_input_free(ForecastInput *input);

QueueLoad *queue_load_of(ForecastInput *input, const char *name);
/* The most of these spans that were claimed at once since an instant. */
double most_claimed_at_once(JobTimes *const *spans, size_t count, Instant since);
/* When so many of them were first claimed at once, or none. */
Instant first_claimed_at_once(JobTimes *const *spans, size_t count, double jobs);
/* A curve of the last hour at one step. No track is of both names, so it is the lesser of two. */
double charted_value(const Timeline *hour, const ActorLoadRow *load, Curve curve, size_t step);
/* By the minute, of a load or else of the whole queue. The newest minute is not over. */
Counts counts_of_hour(const ForecastInput *input, const char *queue, const ActorLoadRow *load,
                      Curve curve);
