/* Marks the rows that findings are about. */
#pragma once

#include "rules/kinds.h"

void mark_findings(const Builder *builder, const KnownWorkers *known_workers);
/* Unlike the row set's, it counts only jobs under a cap, and routed ones where they run. */
double capped_utilization(const Builder *builder, const QueueRow *queue);
extern const Threshold starved_utilization;
