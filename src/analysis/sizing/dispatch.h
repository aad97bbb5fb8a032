/*
 * The model of dispatch. A free slot takes the oldest due job that its worker serves and that no
 * cap holds back. That is TaskQ's order among equal priorities when slots come free one by one.
 */
#pragma once

#include "history/distribution.h"
#include "model/demand.h"

/* What the replay found for one queue. */
typedef struct {
    double jobs;
    double late;
    Distribution waits; /* only if they were asked for */
} QueueReplay;

typedef struct {
    const WorkerPool *pool;
    const double *workers;   /* of each kind; may be infinite */
    const double *most_late; /* of each queue, or NULL. The replay stops once one has more */
    bool keeps_waits;
} DispatchInput;

typedef struct {
    QueueReplay *queues;
    size_t queue_count;
    bool has_too_many_late;
    double most_running;
} DispatchResult;

/* The caller frees the result. */
DispatchResult dispatch_replay(const DispatchInput *input);
void dispatch_result_free(DispatchResult *result);
