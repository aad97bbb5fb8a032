/* Reads the jobs that are waiting. */
#pragma once

#include "ledger/ledger.h"
#include "ledger/stock.h"

/* Queues its readings. With a stock, the answers may queue one more, so ledger_send must follow. */
void ledger_read_backlog(Ledger *ledger, Stock *stock, Facts *facts);
