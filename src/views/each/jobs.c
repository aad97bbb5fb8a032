/* Single jobs, a page at a time, and the attempts and events of one. */
#include "model/job.h"
#include "views/view.h"

static void offer_keys(Buffer *advice, const Row *row, bool is_live)
{
    buffer_replace(advice, "Enter opens the job, y copies its id%s.",
                   is_live && ((const JobRow *)row)->error_class ? ", m shows its error message"
                                                                 : "");
}

static const char *explain_empty(const Snapshot *snapshot)
{
    return snapshot->loading ? "None so far." : NULL;
}

#define ROW JobRow

const Panel jobs_panel = {
    .title = "Jobs",
    .table = TABLE_JOBS,
    .is_looked_up = true,
    .fields = {SHOW(id, 0), SHOW(row.actor, 0), SHOW(row.queue, 6), SHOW(status, 0),
               SHOW(fairness_key, 3), SHOW(priority, 4), SHOW(attempt, 5), SHOW(max_attempts, 10),
               SHOW(wait_s, 1), SHOW(run_s, 1), SHOW(error_class, 2), SHOW(worker, 6),
               SHOW(scheduled_at, 8), SHOW(created_at, 9), SHOW(finished_at, 7), SHOW(tags, 11)},
    .when_empty = "No such job.",
    .explain_empty = explain_empty,
    .advise = offer_keys,
};

#undef ROW
#define ROW AttemptRow

const Panel attempts_panel = {
    .title = "Attempts",
    .table = TABLE_ATTEMPTS,
    .is_looked_up = true,
    .fields = {SHOW(attempt, 0), SHOW(started_at, 0), SHOW(finished_at, 2), SHOW(duration_ms, 0),
               SHOW(outcome, 0), SHOW(error_class, 0), SHOW(worker, 1), SHOW(worker_id, 3)},
    .sort = FIELD_ID(ROW, attempt),
    .copies = FIELD_ID(ROW, worker_id),
    .when_empty = "No attempt has ended.",
};

#undef ROW
#define ROW JobEventRow

const Panel job_events_panel = {
    .title = "Events",
    .table = TABLE_JOB_EVENTS,
    .is_looked_up = true,
    .fields = {SHOW(occurred_at, 0), SHOW(kind, 0), SHOW(from_state, 1), SHOW(to_state, 0),
               SHOW(reason, 3), SHOW(error_class, 2), SHOW(worker, 4)},
    .when_empty = "The ledger has no event of this job.",
};

const View jobs_view = {
    .name = "jobs",
    .title = "Jobs",
    .key = "J",
    .tiles = {{.panel = &jobs_panel}},
    .prints = {&jobs_panel},
};
