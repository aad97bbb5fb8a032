/* A window's charts, which are kept until the buckets behind them change. */
#pragma once

#include "history/tally.h"

/* Rates are per second. */
typedef struct {
    float throughput[MAX_CHART_SLOTS];
    float failures[MAX_CHART_SLOTS];
    float p95_wait_s[MAX_CHART_SLOTS];
} QueueCharts;

/* Zeroed is empty. */
typedef struct {
    uint64_t signature;
    Map charts;              /* QueueCharts by queue */
    QueueCharts idle_charts; /* for a queue that finished nothing */
} Rollup;

void rollup_update(Rollup *rollup, const History *history, Window window);
void rollup_free(Rollup *rollup);

/* Adds how many jobs finished in [from, to) to the double that the map has for each queue. */
void rollup_count_between(const History *history, Instant from, Instant to, Map *counts);
