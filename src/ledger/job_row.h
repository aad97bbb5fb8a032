/* Makes the row of a job from what job_outputs.sql gives. */
#pragma once

#include "ledger/session.h"
#include "model/job.h"
#include "model/snapshot.h"

#define LOWEST_ID "00000000000000000000000000000000"
#define HIGHEST_ID "ffffffffffffffffffffffffffffffff"

enum { SHORTEST_ID = 8 };

/* Empty, but for where and when it was read. */
Snapshot *job_snapshot_new(const Ledger *ledger);
/* What the ledger cannot tell is left unknown. */
JobRow *job_row_add(Cursor *row, Snapshot *snapshot);
/* With its texts, so that the original may go. */
void job_row_copy(const JobRow *job, Snapshot *snapshot);

/* The lowest and the highest id that start with the digits. */
typedef struct {
    const char *low;
    const char *high;
} IdRange;

IdRange job_id_range(Ledger *ledger, Label digits);
