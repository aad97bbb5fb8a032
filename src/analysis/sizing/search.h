/* Finds the fewest workers with which a replay meets the objective. */
#pragma once

#include "model/demand.h"

/* Sets each queue's workers_enough and with_enough. */
void size_pool(WorkerPool *pool);
/* Sets each queue's workers_by_hour, after size_pool. */
void size_hours(WorkerPool *pool, const Demand *demand);
/* Sets each queue's with_present. */
void replay_present_workers(WorkerPool *pool);
/*
 * Changes the workers of each kind so that this many serve the queue. Those that serve the most
 * queues are the last to go, and new ones are of the commonest kind.
 */
void staff_queue(const DemandQueue *queue, double total, double *workers);
/* How many there are of each kind. The caller frees it. */
double *present_workers(const WorkerPool *pool);
