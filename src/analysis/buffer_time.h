/* A worker of TaskQ 0.2.2 stamps a job as started when it puts it in its buffer. */
#pragma once

#include "analysis/forecast/workload.h"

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
