/*
 * Which TaskQ this is: "old" is 0.2.2. The ledger's release shows in the columns that exist. A
 * ledger can be migrated while old workers still run, so each worker's shows in its own row.
 */
#pragma once

#include "model/snapshot.h"

/* What a worker has unless it is given a number. */
#define DEFAULT_SLOTS 8.0

/* Of the ledger. Before there is a snapshot, this is Source.is_old_release. */
bool release_is_old(const Snapshot *snapshot);
/* Whether the ledger or any of its workers is. */
bool release_has_old_workers(const Snapshot *snapshot);
/* An old worker holds up to twice its slots as running. A WorkerRow has this as is_old. */
bool worker_is_old(const WorkerFact *worker);
