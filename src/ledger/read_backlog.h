/* Reads the jobs that are waiting. */
#pragma once

#include "history/chart.h"
#include "ledger/ledger.h"
#include "model/facts.h"

/* Queues one pass over them. The answer comes with the next round trip. */
void ledger_read_backlog(Ledger *ledger, Facts *facts);
/* Adds the instants before which a due job is late, frees the list, and gives it as a parameter. */
const char *with_late_bounds(Ledger *ledger, Instants *bounds, Instant now);
