/* Reads the facts that change slowly, and cost too much for every refresh. */
#pragma once

#include "ledger/ledger.h"

/* Zeroed is unread. */
typedef struct {
    Facts facts; /* only the crashes and the horizon */
    bool is_read;
} OccasionalFacts;

/* Queues the readings, if they are due. */
void ledger_read_occasional(Ledger *ledger, OccasionalFacts *occasional, Instant now);
/* After a transaction that had no Trouble, it makes the present facts point to them. */
void occasional_share(OccasionalFacts *occasional, Facts *present);
/* Only queues its reading, for the facts' own instant. */
void ledger_read_crashes(Ledger *ledger, Facts *facts);
void occasional_free(OccasionalFacts *occasional);
