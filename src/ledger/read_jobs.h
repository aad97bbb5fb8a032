/* Reads a page of jobs, inside an open transaction. */
#pragma once

#include "ledger/ledger.h"
#include "model/job.h"
#include "model/snapshot.h"

/*
 * NULL if it fails, with why in the text, which may else hold a note. A search that finds little
 * stops after a while, so a page can be short, or empty, and still have more after it.
 */
Snapshot *ledger_read_jobs(Ledger *ledger, const JobQuery *query, JobCursor *next, bool *has_more,
                           Buffer *text);
