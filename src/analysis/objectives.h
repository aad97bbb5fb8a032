/* How many of each queue's jobs started in time. doc/objectives.md has the definitions. */
#pragma once

#include "history/history.h"
#include "model/policy.h"

typedef struct {
    double jobs;
    double late;
    double waiting;
    Instant oldest_due_at; /* only if some are waiting */
} Lateness;

typedef struct {
    Map by_queue; /* a Lateness for each queue with a job */
    bool is_whole;
} LateCounts;

/* Of the jobs that finished in [from, to). The caller frees by_queue. */
LateCounts count_late_finished(const History *history, const Policy *policy, Instant from,
                               Instant to);
/* Adds the jobs that are due, and the running ones that started at or after an instant. */
void count_late_open(LateCounts *counts, const Facts *facts, const Policy *policy,
                     Instant started_from);
/* Late jobs over those that the objective allows. NAN without jobs. */
double burn_rate_of(const Lateness *lateness, Objective objective);
