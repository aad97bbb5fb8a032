/* What a queue's armed jobs will do to it when they come due. */
#pragma once

#include "analysis/forecast/scenario.h"
#include "analysis/forecast/workload.h"

/* The first wave that leaves more than the queue can clear within its goal. Zeroed if none does. */
Overload find_overload(const QueueLoad *queue, const Scenario *scenario, const Builder *builder);
