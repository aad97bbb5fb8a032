/* Reads one job, inside an open transaction. */
#pragma once

#include "ledger/ledger.h"
#include "model/snapshot.h"

/* By its id, or the start of it. NULL if it fails, with why in the text, which may else hold a
 * note. */
Snapshot *ledger_read_job(Ledger *ledger, const char *id, Buffer *text);
/* Queues a reading that puts the message, or why there is none, in out. */
void ledger_read_error_message(Ledger *ledger, const char *job_id, Buffer *out);
