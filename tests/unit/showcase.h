/* The fleet on the screens in screens/: one fault of each main sort, beside healthy queues. */
#pragma once

#include "fleet.h"

/* With the events of a change between two refreshes. The caller releases it. */
Snapshot *showcase_snapshot(void);
