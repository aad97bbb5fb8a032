/*
 * Names the tenant, tag or host behind a finding about a backlog or failures. It runs after the
 * rules, changes only words and commands, and reads nothing while there is no such finding.
 */
#pragma once

#include "analysis/explore/flood.h"
#include "ledger/ledger.h"
#include "model/policy.h"
#include "model/snapshot.h"

/* What was read about the jobs of one actor or queue. */
typedef struct {
    bool is_of_failures;
    const char *queue;
    const char *actor;
    bool is_wanted;  /* by a finding of this refresh */
    double stale_at; /* monotonic; 0 until it is read */
    Flood words;
    Arena arena;
} Breakdown;

/* Zeroed is empty. */
typedef struct {
    ARRAY(Breakdown) list;
} Breakdowns;

/* Between transactions. It reads what is stale, within the budget, and amends the findings. */
void breakdowns_apply(Breakdowns *breakdowns, Snapshot *snapshot, Ledger *ledger,
                      const Policy *policy, double budget_s);
void breakdowns_free(Breakdowns *breakdowns);
