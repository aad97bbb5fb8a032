/* Finds which queues share workers. */
#pragma once

#include "model/demand.h"
#include "model/snapshot.h"

/* Gives each queue that has a live worker its place in a pool. It adds no jobs. */
void find_pools(Demand *demand, const Snapshot *snapshot, const Policy *policy);
/* Adds a pool of its own for a queue that has no place. */
const QueuePlace *place_of_queue(Demand *demand, const Snapshot *snapshot, const Policy *policy,
                                 const char *name);
/* It changes with the workers and the caps that a replay would use. */
uint64_t pools_signature(const Snapshot *snapshot);
