/* A worker of TaskQ 0.2.2 stamps a job as started when it puts it in its buffer. */
#pragma once

#include "analysis/forecast/workload.h"

/* Once the workers' slots are measured, it notes each actor's run time with no backlog. */
void measure_unbuffered_runs(const ForecastInput *input);
/* Takes the time in buffers out of the workers' load, the timeline and the actors' run times. */
void take_out_buffer_time(const ForecastInput *input);

/* Some jobs of one actor that finished at about the same time. */
typedef struct {
    double run_s;         /* their mean, from claim to end */
    double at_once;       /* how many were claimed, on average */
    double backlog_share; /* that a backlog delayed */
} PastRuns;

/* The share of their run time that was in a slot, for jobs whose workers are gone or unknown. */
double share_in_slots(const ActorRow *actor, PastRuns runs);
/* The same for the actor's jobs in one step of the timeline. NAN outside its span. */
double share_in_timeline(const Snapshot *snapshot, const char *actor, Instant finished_at);
/* A job's run time, less its part of what live workers show to have been in buffers then. */
double seconds_in_slot(const Timeline *timeline, const char *actor, Instant finished_at,
                       double wait_s, double claimed_s);
/* The baseline's mean run time, less what its jobs usually spend in a buffer. */
double usual_mean_run_s(const ActorRow *actor, const Baseline *baseline);
