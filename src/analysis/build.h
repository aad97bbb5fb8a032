/* Makes a snapshot from the facts and the history. The row sets' formulas are in build_*.c. */
#pragma once

#include "analysis/builder.h"

typedef struct {
    const Facts *facts;
    const History *history;
    const Baselines *baselines;
    const Policy *policy;
} Inputs;

/* Gives the builder a new snapshot, with all that is the same in every window. */
void build_present(Builder *builder, const Inputs *inputs);
/* Adds a window's tables to that snapshot or to a copy of it, which is then the builder's. */
void build_window(Builder *builder, Snapshot *snapshot, Window window);
/* The snapshots are left to the caller. */
void builder_free(Builder *builder);
