#include "ledger/read_impact.h"

#include "ledger/session.h"
#include "ledger/unpack.h"

typedef struct {
    const Impacts *impacts;
    Buffer *error;
    bool is_done;
} Destination;

static void take_jobs(Answer *answer, void *context)
{
    Destination *to = context;
    to->is_done = !answer->failure || fail(to->error, "%s", answer->reason);
    Arena names = {0};
    ARRAY(JobTimes) jobs = {0};
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        JobLabels labels = {.queue = wire_text(cursor_take(row), &names)};
        labels.actor = wire_text(cursor_take(row), &names);
        labels.tenant = wire_text(cursor_take(row), &names);
        labels.error_class = wire_text(cursor_take(row), &names);
        labels.has_succeeded = wire_flag(cursor_take(row));
        labels.has_failed = wire_flag(cursor_take(row));
        labels.is_lost = wire_flag(cursor_take(row));
        labels.is_retried = wire_flag(cursor_take(row));
        jobs.count = 0;
        for (Wire packed = cursor_take(row);
             packed.size >= (labels.is_retried ? 6 : 3) * sizeof(Instant);) {
            JobTimes job = {.finished_at = wire_take_finite(&packed)};
            job.due_at = wire_take_finite(&packed);
            job.started_at = wire_take_finite(&packed);
            job.arrived_at = labels.is_retried ? wire_take_finite(&packed) : job.due_at;
            if (labels.is_retried)
                job.earlier_wait = unpack_earlier_wait(&packed);
            ARRAY_PUSH(jobs, job);
        }
        EACH (Impact *const, impact, *to->impacts)
            if (labels.queue && labels.actor && jobs.count > 0)
                impact_add(*impact, &labels, jobs.items, jobs.count);
    }
    ARRAY_FREE(jobs);
    arena_free(&names);
}

bool ledger_read_impact(Ledger *ledger, const ImpactRead *read, const Impacts *impacts,
                        Buffer *error)
{
    Destination to = {.impacts = impacts, .error = error};
    session_queue(ledger, &(Question){.statement = "incident_jobs",
                                      .part = PART_NONE,
                                      .parameters = {session_instant(ledger, read->finished.from),
                                                     session_instant(ledger, read->finished.to),
                                                     session_texts(ledger, read->queues),
                                                     session_texts(ledger, read->actors),
                                                     session_instant(ledger, read->open_at)},
                                      .take = take_jobs,
                                      .context = &to});
    ledger_send(ledger);
    return to.is_done;
}

bool ledger_shows_tenants(const Ledger *ledger)
{
    return layout_has(&ledger->layout, "jobs.fairness_key") &&
           layout_has(&ledger->layout, "jobs_archive.fairness_key");
}
