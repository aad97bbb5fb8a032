/* Makes a snapshot from the facts and the history. The row sets' formulas are in build_*.c. */
#pragma once

#include "analysis/builder.h"

typedef struct {
    const Facts *facts;
    const History *history;
    const Baselines *baselines;
    const Policy *policy;

} Inputs;

/* The caller frees the builder, and owns its snapshot, which has no findings yet. */
Builder build_rows(const Inputs *inputs, Window window);
