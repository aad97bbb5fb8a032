/* Checks and reads the history inside the open transaction, in as few round trips as it can. */
#pragma once

#include "history/history.h"
#include "ledger/ledger.h"

typedef struct CatchUp CatchUp;

/*
 * Its first statements go with whatever is queued, and its last are left queued for ledger_end.
 * Reading that can wait stops after the budget of server time. Failures go into the facts.
 */
CatchUp *catch_up_begin(Ledger *ledger, History *history, double budget_s, Facts *facts);
/* Call after ledger_end. Frees it, and returns whether some of the history is still unread. */
bool catch_up_finish(CatchUp *work);
