/* Reads what is running and configured now. */
#pragma once

#include "ledger/ledger.h"

/* Only queues its readings. The facts fill when they are sent. */
void ledger_read_present(Ledger *ledger, Window widest, Facts *facts);
