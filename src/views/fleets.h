/* Several fleets, summed up in a row each. */
#pragma once

#include "views/health.h"

typedef struct {
    const char *name;
    const Snapshot *snapshot; /* NULL if there is none yet */
    Scope scope;
    const char *state; /* in place of its health, such as STALE, if its numbers are not current */
    const char *cause; /* of that, if it is a fault */
} FleetState;

/* Adds its row to TABLE_FLEETS. The row keeps nothing of the fleet's own snapshot. */
const FleetsRow *fleets_add(Snapshot *all, const FleetState *fleet);
