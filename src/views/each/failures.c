/* How attempts and jobs ended, and with which errors. */
#include "views/notes.h"
#include "views/view.h"

static void offer_message(Buffer *advice, const Row *row, bool is_live)
{
    (void)row;
    if (is_live)
        buffer_replace(advice, "m shows the latest error message of this row.");
}

static void tell_job(Buffer *advice, const Row *row, bool is_live)
{
    const char *job_id = ((const ErrorRow *)row)->job_id;
    if (job_id)
        buffer_replace(advice, "Last in job %s%s", job_id, is_live ? "; m shows its message." : "");
}

static const char *mention_retries(const Snapshot *snapshot)
{
    EACH_ROW (const FailureRow, failure, snapshot, TABLE_FAILURES)
        if (failure->retrying > 0)
            return "Jobs are waiting to be retried after an error. J lists them.";
    return NULL;
}

#define ROW FailureRow

const Panel failures_panel = {
    .set = &row_sets[SET_FAILURES],
    .title = "Failures",
    .table = TABLE_FAILURES,
    .needs = NEEDS(RECENT) | NEEDS(FINISHED),
    .fields = {SHOW(row.actor, 0), SHOW(row.queue, 2), SHOW(row.mark, 0), SHOW(recent_attempts, 0),
               SHOW(recent_failures, 5), SHOW(failed_share, 0), SHOW(retrying, 1),
               SHOW(outcomes[OUTCOME_SUCCEEDED], 2), SHOW(outcomes[OUTCOME_FAILED], 0),
               SHOW(outcomes[OUTCOME_CRASHED], 2), SHOW(outcomes[OUTCOME_CANCELLED], 4),
               SHOW(outcomes[OUTCOME_ABANDONED], 3)},
    .sort = FIELD_STATE,
    .then_by = FIELD_ID(ROW, recent_failures),
    .caveat = "TRIES and SHARE: attempts in the last 5 minutes. The rest: jobs in the window.",
    .when_empty = "Nothing has ended in this window.",
    .add_notes = note_summed_actors,
    .advise = offer_message,
};

#undef ROW
#define ROW ErrorRow

const Panel errors_panel = {
    .set = &row_sets[SET_ERRORS],
    .title = "Error classes",
    .table = TABLE_ERRORS,
    .needs = NEEDS(RECENT) | NEEDS(FINISHED),
    .fields = {SHOW(error_class, 0), SHOW(row.actor, 0), SHOW(row.queue, 3), SHOW(row.mark, 4),
               SHOW(jobs, 0), SHOW(recent_attempts, 2), SHOW(retrying, 1), SHOW(last_at, 1),
               SHOW(job_id, 5)},
    .sort = FIELD_STATE,
    .then_by = FIELD_ID(ROW, jobs),
    .when_empty = "No errors in this window.",
    .copies = FIELD_ID(ROW, job_id),
    .explain_empty = mention_retries,
    .add_notes = note_summed_actors,
    .advise = tell_job,
};

const View failures_view = {
    .name = "failures",
    .title = "Failures",
    .key = "7",
    .tiles = {{.panel = &failures_panel}, {.panel = &errors_panel}},
    .prints = {&failures_panel, &errors_panel},
};
