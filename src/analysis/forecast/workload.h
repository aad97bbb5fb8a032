/*
 * What the forecast's steps share while they measure a fleet. A workload is one actor's jobs in the
 * queue that they are claimed from, and becomes an ActorLoadRow.
 */
#pragma once

#include "analysis/builder.h"

/* After an empty claim a worker sleeps this long, unless an enqueue wakes it. */
#define POLL_S 5.0
#define DEFAULT_SLOTS 8.0
/* With a free slot, a due job is claimed within this. */
#define PROMPT_S (POLL_S + 1)

/* A recent attempt, or a running job. */
typedef struct {
    Instant created_at;
    Instant due_at;
    Instant claimed_at;
    Instant began_at; /* later than the claim if it lay in a worker's buffer */
    Instant ended_at; /* the future while it runs */
    int64_t worker;
    bool is_try; /* and no denial */
    bool succeeded;
} Span;

typedef struct {
    const ActorRow *actor;
    ActorLoadRow *row;
    ARRAY(const WaitingGroup *) backlog; /* due, or held back */
    ARRAY(const WaitingGroup *) armed;
    ARRAY(Span) spans;
    JobCount waiting; /* that backlog */
    double due;
    double armed_soon; /* within a day */
    Delay holder;      /* of the jobs that are held back */
    double keyed;      /* due jobs with an identity */
    double awaiting_identity;

    bool is_backlogged; /* by more than what the next claim takes */
    bool had_long_waits;
    double peak_held;
    bool reaches_cap;
    Instant near_cap_since; /* if it does; a raised cap is first met then */
    bool cycle_is_guessed;  /* no place under the cap has been seen used twice */
    double basis_s;
    double slots_in_use;
    double overdue;   /* jobs on live workers that are far past their usual time */
    double lingering; /* running jobs that should go on for long, and their time left */
    double lingering_s;
    double success_share;
} Workload;

/* Shares of the workers' time, in slots. */
typedef struct {
    double slots;
    double overdue;
    double load;   /* that arrivals need */
    double work_s; /* slot-seconds that the backlog needs */
    double departures_per_s;
} Usage;

typedef struct {
    QueueRow *row;
    ARRAY(Workload *) workloads;
    JobCount paused;
    const char *paused_actor;
    double unconfigured;

    bool is_crowded; /* its jobs have waited for a slot, so its workers were full */
    double workers;
    double slots;
    double jobs_held;
    ARRAY(Instant) recent_starts; /* of its workers */
    Instant last_claim_at;
    bool slots_are_assumed;
    Usage own;
    Usage all; /* on its workers, with the other queues that they serve */
    bool is_full;
} QueueLoad;

typedef struct {
    const WorkerFact *fact;
    ARRAY(Span *) spans;
    double slots;
} WorkerLoad;

typedef struct {
    Builder *builder;
    Instant now;
    bool prefetches;
    Map workloads;    /* by queue and actor */
    Map queues;       /* a QueueLoad by name */
    Map worker_loads; /* the live workers, by hash */
} ForecastInput;

/* The steps, in the order that they run. */
ForecastInput forecast_input_gather(Builder *builder);
void measure_backlogs(ForecastInput *input);
void measure_slots(ForecastInput *input);
void measure_paces(ForecastInput *input);
void measure_limits(ForecastInput *input);
void forecast_input_free(ForecastInput *input);

QueueLoad *queue_load_of(ForecastInput *input, const char *queue);
/* The most of these spans that were held at once since an instant. */
double most_held_at_once(Span *const *spans, size_t count, Instant since);
/* When so many of them were first held at once, or none. */
Instant first_holding(Span *const *spans, size_t count, double jobs);
