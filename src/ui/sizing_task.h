/* A what-if that takes long to replay runs on a thread of its own, so that keys never wait for it.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "model/snapshot.h"

/* What is replayed, and its result. */
typedef struct {
    Snapshot *real;
    WhatIfs what_ifs;
    Arena names;
    Snapshot *supposed;
} SizingRun;

/* Zeroed is idle. */
typedef struct {
    bool is_running;
    atomic_bool has_ended;
    pthread_t thread;
    SizingRun running;
    SizingRun last;
} SizingTask;

/*
 * A new reference to what sizing_suppose gives. If that is not ready, it is the last result for
 * these what-ifs, or else rows that say so. Ask again once sizing_task_collect has returned true.
 */
Snapshot *sizing_task_suppose(SizingTask *task, Snapshot *snapshot, const WhatIfs *what_ifs);
/* Returns whether a replay has ended since the last call. */
bool sizing_task_collect(SizingTask *task, bool waits);
void sizing_task_free(SizingTask *task);
