#include "model/release.h"

#include <math.h>

bool release_is_old(const Snapshot *snapshot)
{
    const FleetRow *fleet = snapshot_fleet(snapshot);
    /* Earlier recordings have only the second. */
    if (fleet->is_old_release != FLAG_UNKNOWN)
        return fleet->is_old_release == FLAG_YES;
    return fleet->counts_deferrals == FLAG_NO;
}

bool release_has_old_workers(const Snapshot *snapshot)
{
    EACH_ROW (const WorkerRow, worker, snapshot, TABLE_WORKERS)
        if (worker->is_old == FLAG_YES)
            return true;
    return release_is_old(snapshot);
}

/* Only a newer worker records its slots. */
bool worker_is_old(const WorkerFact *worker)
{
    return isnan(worker->slots);
}
