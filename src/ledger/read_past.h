/* Works out from the jobs' times which were due or running at an earlier instant, the facts' now.
 */
#pragma once

#include "ledger/ledger.h"

typedef struct {
    bool has_finished_jobs; /* by then */
    Instant first_job_at;   /* if not, when the ledger begins; none if it is empty */
    char *failure;          /* the caller's to free */
} PastStart;

/* This one is sent at once. The others only queue their readings. */
PastStart ledger_read_past_start(Ledger *ledger, Instant at);
/* What the window's edge needs, and the jobs that are running now. */
void ledger_read_past_open(Ledger *ledger, Window window, const Timeline *frame, Facts *facts);
/* The jobs that finished in [from, to), which lies after the instant. */
void ledger_read_past_finished(Ledger *ledger, Instant from, Instant to, const Timeline *frame,
                               Facts *facts);
