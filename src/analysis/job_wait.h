/* Why a job is waiting, how many are ahead of it, and when it should start. */
#pragma once

#include "model/job.h"
#include "model/snapshot.h"

/* Whether this snapshot, which may be NULL, is that of a waiting job that is not explained yet. */
bool job_wait_needs_forecast(const Snapshot *of_job);
/*
 * A new reference to the snapshot of one job. If the job waits, its row then has what the fleet's
 * snapshot adds to its place. That may be NULL, which leaves only what the job's own row shows.
 */
Snapshot *job_wait_explain(Snapshot *of_job, const Snapshot *fleet);
