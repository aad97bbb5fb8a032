/* Turns a sized pool into the rows of the sizing table. */
#pragma once

#include "model/demand.h"
#include "model/snapshot.h"

/* The row needs its workers and workers_for_week. Its texts go in the snapshot's arena. */
void sizing_row_fill(SizingRow *row, const WorkerPool *pool, const DemandQueue *queue,
                     Snapshot *snapshot);
