/* Each queue's objective and sizing over a report's span. */
#pragma once

#include "history/history.h"
#include "model/incident.h"

/* Sets the review's queues, by name. The history must hold its span, and end at the present. */
void review_queues(Review *review, const History *history, const Snapshot *present,
                   const Policy *policy, Arena *arena);
