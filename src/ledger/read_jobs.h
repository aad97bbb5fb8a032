/* Reads a page of jobs, inside an open transaction. */
#pragma once

#include "ledger/ledger.h"
#include "model/job.h"
#include "model/snapshot.h"

typedef struct {
    Snapshot *snapshot; /* NULL if it failed. It is marked as loading if it is no answer yet */
    bool is_loading;    /* the search goes on in another transaction */
    bool has_more;
    JobCursor next; /* where it goes on, or else where the next page starts; its text is in the
                       snapshot */
} JobPage;

/*
 * Searches for a while, and goes on from an earlier page that was still loading unless that is
 * NULL. The text gets why it failed, or else how far an unfinished search has come.
 */
JobPage ledger_read_jobs(Ledger *ledger, const JobQuery *query, const JobPage *earlier,
                         Buffer *text);
