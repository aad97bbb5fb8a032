/* Answers the lookups that are wanted. */
#pragma once

#include "ledger/ledger.h"
#include "model/lookups.h"

/* Only queues its readings, and only so many. Those left over go with the next refresh. */
void ledger_read_lookups(Ledger *ledger, Lookups *lookups, Instant now);
