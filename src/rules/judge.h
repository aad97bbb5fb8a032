/* Makes a snapshot, runs the rules on it, ranks and folds the findings, and marks the rows. */
#pragma once

#include "analysis/build.h"
#include "rules/event_log.h"

typedef struct {
    Window window;
    EventLog *event_log; /* NULL for a snapshot that follows no other */
    Lookups *lookups;    /* NULL where nothing can be looked up */
    bool logs_changes;
    bool *wants_three_spans; /* if given, set when a verdict depends on the two earlier windows */
} RuleOptions;

/* Returns it without events. */
Snapshot *judge_snapshot(const Inputs *inputs, RuleOptions options);
