/* The fleet on the screens in screens/: one fault of each main sort, beside healthy queues. */
#pragma once

#include "model/snapshot.h"

/* With the events of a change between two refreshes. The caller releases it. */
Snapshot *showcase_snapshot(double later_s);
Snapshot *healthy_snapshot(void);
/* As a source answers: a page of jobs, or the first of them with its attempts and events. */
Snapshot *showcase_jobs(bool only_first);
