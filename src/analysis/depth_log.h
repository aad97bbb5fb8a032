/* Each queue's depth over the last few minutes. The ledger does not keep this, so we sample it. */
#pragma once

#include "base/map.h"
#include "model/facts.h"

enum { DEPTH_SAMPLES = 30 };

typedef struct {
    Instant at;
    Map depths; /* a double by queue; an absent queue had none */
} DepthSample;

/* Zeroed is empty. */
typedef struct {
    ARRAY(DepthSample) samples; /* oldest first */
} DepthLog;

void depth_log_add(DepthLog *log, const Facts *facts);
/* The oldest sample, if it is old enough to give a rate. */
const DepthSample *depth_log_baseline(const DepthLog *log, Instant now);
double depth_sample_of(const DepthSample *sample, const char *queue);
void depth_log_free(DepthLog *log);
