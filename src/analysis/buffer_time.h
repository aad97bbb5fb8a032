/* A worker of TaskQ 0.2.2 stamps a job as started when it puts it in its buffer. */
#pragma once

#include "analysis/forecast/workload.h"

/*
 * Takes the time in buffers out of the workers' load, the timeline and the actors' run times. That
 * is possible only for live workers whose slots are known.
 */
void take_out_buffer_time(const ForecastInput *input);
