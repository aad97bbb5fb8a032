/* Fills a capacity row with what follows from a scenario. */
#pragma once

#include "analysis/forecast/scenario.h"

/* 1.64 for 9 in 10, times the root of 2, since the time ahead is as random as the time measured. */
#define RANGE_Z_SCORE 2.3

/* The row starts as a copy of the scenario's present one, or is that row. Texts go in the arena. */
void outlook_fill(CapacityRow *row, const Scenario *scenario, const Snapshot *snapshot,
                  Arena *arena);
