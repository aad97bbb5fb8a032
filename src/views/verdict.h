/* A panel's own verdict on each queue, so that one fault does not turn every panel red. */
#pragma once

#include "views/panel.h"

/* The worst finding of the panel's kinds, as a const FindingRow *, by queue. The caller frees it.
 */
Map verdicts_of(const Snapshot *snapshot, const Panel *panel);
/* The row itself, or a copy in the arena if the panel marks it otherwise. */
const Row *with_verdict(const Row *row, const Panel *panel, const Map *verdicts, Arena *arena);
