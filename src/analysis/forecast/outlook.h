/* Fills a capacity row with what follows from a scenario. */
#pragma once

#include "analysis/forecast/scenario.h"

/* The row starts as a copy of the scenario's present one, or is that row. Texts go in the arena. */
void outlook_fill(CapacityRow *row, const Scenario *scenario, const Snapshot *snapshot,
                  Arena *arena);
