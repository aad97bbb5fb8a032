#pragma once

#include "ledger/ledger.h"

/*
 * Checks and reads the history inside the open transaction, until nothing is left or the monotonic
 * deadline has passed. Failures go into the facts. Returns whether some of it is still unread.
 */
bool catch_up(Ledger *ledger, History *history, double deadline, Facts *facts);
