/* What to do about other sessions' locks, and about what they change while we hold none. */
#pragma once

#include "ledger/session.h"

/* Adds who holds the lock to the cause, or to the errors of the parts that it blocked. */
void locks_name_holder(Ledger *ledger);
/* Queues the last statement of a transaction, which voids it if a table was rewritten meanwhile. */
void locks_check_rewrites(Ledger *ledger);
