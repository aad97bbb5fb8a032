/* Reads the jobs that are waiting. */
#pragma once

#include "ledger/ledger.h"
#include "model/facts.h"

/* Queues one pass over them. The answer comes with the next round trip. */
void ledger_read_backlog(Ledger *ledger, Facts *facts);
