/* Follows each finding from one snapshot to the next, so that it has one age and does not flap. */
#pragma once

#include "rules/journal.h"

/* Raises again each finding that has come and gone before, and was seen only just now. */
void hold_flapping_findings(Journal *journal, Builder *builder);
/* Corrects each finding's age by what was watched. Logs changes if asked. */
void track_findings(Journal *journal, Snapshot *snapshot, bool log_changes);
