/* Reads the jobs that are waiting. */
#pragma once

#include "ledger/ledger.h"
#include "ledger/stock.h"

/* Queues its reading, unless it has a stock to count, which takes a round trip of its own. */
void ledger_read_backlog(Ledger *ledger, Stock *stock, Facts *facts);
