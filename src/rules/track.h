/* Follows each finding from one snapshot to the next, so that it has one age and does not flap. */
#pragma once

#include "rules/event_log.h"

/* Raises again each finding that has come and gone before, and was seen only just now. */
void hold_flapping_findings(EventLog *event_log, const Builder *builder);
/* Corrects each finding's age by what was watched. It also logs what changed. */
void track_findings(EventLog *event_log, Snapshot *snapshot);
