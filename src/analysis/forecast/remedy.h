/* The least change that clears a backlog within its goal. */
#pragma once

#include "analysis/forecast/scenario.h"
#include "model/policy.h"

#define ADVICE_TO_WAIT "wait: it is too soon to measure what the change did"

/* A remedy, and the sentence that gives it. Their texts are in the arena. */
typedef struct {
    Remedy remedy;
    const char *advice; /* NULL if nothing need change */
} Advice;

/* It leads with the limit that is given, and with that load's cap if it is one. */
Advice advise(const Scenario *scenario, Limit limit, const ActorLoadRow *load,
              const Snapshot *snapshot, Arena *arena);
/* Gives a load its own remedy if its cap limits it, or if more of its jobs at once did not help. */
void advise_actors(const Scenario *scenario, const Policy *policy, Snapshot *snapshot);
/*
 * As many as its arrivals and its backlog can use under the scenario's caps, and never fewer than
 * are in use. An autoscaler obeys it, so it counts only the slots that the ledger proves.
 */
double workers_needed(const Scenario *scenario, Outlook outlook);
/* Whether the load's advice rests on what came of a change of workers or of its cap. */
bool advice_is_from_changes(const ActorLoadRow *load);
