/* Reads the jobs that are waiting. */
#pragma once

#include "ledger/ledger.h"

/* Only queues its readings. The facts fill when they are sent. */
void ledger_read_backlog(Ledger *ledger, bool wants_departed, Facts *facts);
