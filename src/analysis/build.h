/* Makes a snapshot from the facts and the history. The row sets' formulas are in build_*.c. */
#pragma once

#include "analysis/depth_log.h"
#include "history/rollup.h"
#include "model/snapshot.h"
#include "rules/policy.h"

typedef struct {
    const Facts *facts;
    const History *history;
    const DepthLog *depths;
    const Policy *policy;
} Inputs;

/*
 * Returns it with its findings and without events. Sets *wants_three_spans if a verdict
 * depends on the two windows before this one.
 */
Snapshot *build_snapshot(const Inputs *inputs, Window window, Rollup *rollup,
                         bool *wants_three_spans);
