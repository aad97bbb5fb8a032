/* How each schedule's latest job ended. A success is read once, and other jobs again by their id.
 */
#pragma once

#include "ledger/session.h"

/* Call it once the schedules are queued. It sends them at once if one may have fired. */
void read_last_fires(Ledger *ledger);
/* Call it once the schedules are answered. */
void note_last_fires(Ledger *ledger);
void last_fires_free(LastFires *fires);
