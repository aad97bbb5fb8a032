#include "ledger/read_job.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/job_row.h"

/* Between the clocks of an enqueuing host and of the database. */
#define CLOCK_SKEW HOUR
#define USUAL_LIFE (2 * DAY)

typedef struct {
    Ledger *ledger;
    Snapshot *snapshot;
    JobRow *job;
    Buffer *text;
} JobReader;

static void *add_row(Snapshot *snapshot, TableId table)
{
    bool added = false;
    return snapshot_obtain(snapshot, table,
                           label_printf("%zu", snapshot->tables[table].rows.count).text, &added);
}

static void take_job(Answer *answer, void *context)
{
    JobReader *reader = context;
    Arena *arena = &reader->snapshot->arena;
    Cursor *row = &answer->rows;
    if (answer->failure)
        fail(reader->text, "cannot read the job: %s", answer->reason);
    else if (PQntuples(row->result) > 1)
        fail(reader->text, "several jobs' ids start with those digits; give more of them");
    if (reader->text->size || !cursor_next_row(row))
        return;
    JobRow *job = reader->job = job_row_add(row, reader->snapshot);
    job->last_heartbeat_at = wire_instant(cursor_take(row));
    job->lock_expires_at = wire_instant(cursor_take(row));
    job->schedule_to_close = wire_instant(cursor_take(row));
    Wire timeout = cursor_take(row);
    if (timeout.bytes)
        job->start_to_close_s = wire_take_float(&timeout);
    job->cancel_phase = wire_number(cursor_take(row));
    job->cancel_requested_at = wire_instant(cursor_take(row));
    job->identity_key = wire_text(cursor_take(row), arena);
    job->trace_id = wire_text(cursor_take(row), arena);
    job->progress_seq = wire_number(cursor_take(row));
    job->snooze_count = wire_number(cursor_take(row));
    job->rate_limit_blocked_count = wire_number(cursor_take(row));
    job->deps_pending = wire_number(cursor_take(row));
    job->step_key = wire_text(cursor_take(row), arena);
}

static void note_gaps(const JobReader *reader, const Answer *answer, const char *what)
{
    const char *space = reader->text->size ? " " : "";
    if (answer->failure)
        buffer_printf(reader->text, "%sCannot read its %s: %s.", space, what, answer->reason);
    else if (PQntuples(answer->rows.result) == MAX_JOB_HISTORY)
        buffer_printf(reader->text, "%sOnly its last %d %s are shown.", space, MAX_JOB_HISTORY,
                      what);
}

static void take_attempts(Answer *answer, void *context)
{
    const JobReader *reader = context;
    Arena *arena = &reader->snapshot->arena;
    note_gaps(reader, answer, "attempts");
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        AttemptRow *attempt = add_row(reader->snapshot, TABLE_ATTEMPTS);
        attempt->attempt = wire_number(cursor_take(row));
        attempt->started_at = wire_instant(cursor_take(row));
        attempt->finished_at = wire_instant(cursor_take(row));
        attempt->duration_ms = wire_number(cursor_take(row));
        attempt->outcome = wire_text(cursor_take(row), arena);
        attempt->error_class = wire_text(cursor_take(row), arena);
        attempt->worker_id = wire_uuid_text(cursor_take(row), arena);
        attempt->worker = wire_text(cursor_take(row), arena);
    }
}

static void take_events(Answer *answer, void *context)
{
    const JobReader *reader = context;
    Arena *arena = &reader->snapshot->arena;
    note_gaps(reader, answer, "events");
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        JobEventRow *event = add_row(reader->snapshot, TABLE_JOB_EVENTS);
        event->occurred_at = wire_instant(cursor_take(row));
        event->kind = wire_text(cursor_take(row), arena);
        event->from_state = wire_text(cursor_take(row), arena);
        event->to_state = wire_text(cursor_take(row), arena);
        event->reason = wire_text(cursor_take(row), arena);
        event->error_class = wire_text(cursor_take(row), arena);
        event->worker_id = wire_text(cursor_take(row), arena);
        event->worker = wire_text(cursor_take(row), arena);
    }
}

static ActorJobs take_actor_jobs(Cursor *row, Arena *arena)
{
    ActorJobs jobs = {.actor = wire_text(cursor_take(row), arena)};
    jobs.due = wire_number(cursor_take(row));
    jobs.earlier = wire_number(cursor_take(row));
    return jobs;
}

static void take_place(Answer *answer, void *context)
{
    const JobReader *reader = context;
    Arena *arena = &reader->snapshot->arena;
    Cursor *row = &answer->rows;
    JobPlace *place = arena_allocate(arena, sizeof *place);
    *place = (JobPlace){.queue = reader->job->row.queue, .own = {.due = NAN, .earlier = NAN}};
    reader->job->place = place;
    if (answer->failure)
        note_gaps(reader, answer, "place in its queue");
    if (!cursor_next_row(row))
        return;
    place->own = take_actor_jobs(row, arena);
    place->newer = wire_number(cursor_take(row));
    place->overtaking = wire_number(cursor_take(row));
    place->same_identity = wire_number(cursor_take(row));
    place->queue = wire_text(cursor_take(row), arena);
    place->is_on_hold = wire_flag(cursor_take(row));
    place->blocking_reason = wire_text(cursor_take(row), arena);
    place->identity_holder = wire_uuid_text(cursor_take(row), arena);
    ActorJobs *others = arena_allocate(arena, (size_t)PQntuples(row->result) * sizeof *others);
    place->others.items = others;
    while (cursor_next_row(row))
        others[place->others.count++] = take_actor_jobs(row, arena);
}

/* When a UUIDv7 was made. None for another kind of id, or a time that cannot be. */
static Instant time_of_id(Label digits, Instant now)
{
    enum { TIME_DIGITS = 12 };
    bool is_version_7 = strlen(digits.text) > TIME_DIGITS && digits.text[TIME_DIGITS] == '7';
    digits.text[TIME_DIGITS] = '\0';
    Instant made =
        strtoll(digits.text, NULL, 16) * (SECOND / 1000) - (Instant)instant_to_unix(0) * SECOND;
    return is_version_7 && made < now + CLOCK_SKEW ? made : INSTANT_NONE;
}

static void find_job(JobReader *reader, IdRange ids, Instant from, Instant to)
{
    Ledger *ledger = reader->ledger;
    session_queue(ledger,
                  &(Question){.statement = "job",
                              .part = PART_NONE,
                              .parameters = {ids.low, ids.high, session_instant(ledger, from),
                                             session_instant(ledger, to)},
                              .take = take_job,
                              .context = reader});
    ledger_send(ledger);
}

static void read_history_of(JobReader *reader)
{
    Ledger *ledger = reader->ledger;
    const JobRow *job = reader->job;
    const char *most = arena_printf(&ledger->arena, "%d", MAX_JOB_HISTORY);
    Instant from = INSTANT_PAST;
    Instant to = INSTANT_FUTURE;
    if (instant_is_finite(job->created_at) && instant_is_finite(job->finished_at)) {
        from = job->created_at - DAY;
        to = job->finished_at + DAY;
    }
    session_queue(
        ledger,
        &(Question){.statement = "job_attempts",
                    .part = PART_NONE,
                    .parameters = {job->id, most, job->archived == FLAG_YES ? "true" : "false",
                                   session_instant(ledger, from), session_instant(ledger, to)},
                    .take = take_attempts,
                    .context = reader});
    if (text_equal(job->status, "pending") || text_equal(job->status, "scheduled"))
        session_queue(
            ledger,
            &(Question){.statement = "job_place",
                        .part = PART_NONE,
                        .parameters = {job->id, session_instant(ledger, ledger->facts->now)},
                        .take = take_place,
                        .context = reader});
    session_queue(ledger, &(Question){.statement = "job_events",
                                      .part = PART_NONE,
                                      .parameters = {job->id, most},
                                      .take = take_events,
                                      .context = reader});
    ledger_send(ledger);
}

Snapshot *ledger_read_job(Ledger *ledger, const char *id, Buffer *text)
{
    Label digits = job_id_digits(id, SHORTEST_ID);
    if (!*digits.text) {
        fail(text, "a job's id is a UUID, or at least its first %d digits", SHORTEST_ID);
        return NULL;
    }
    JobReader reader = {.ledger = ledger, .snapshot = job_snapshot_new(ledger), .text = text};
    IdRange ids = job_id_range(ledger, digits);
    Instant made = time_of_id(digits, ledger->facts->now);
    if (made != INSTANT_NONE)
        find_job(&reader, ids, made - CLOCK_SKEW, made + USUAL_LIFE);
    if (!reader.job && !text->size)
        find_job(&reader, ids, INSTANT_PAST, INSTANT_FUTURE);
    if (reader.job) {
        read_history_of(&reader);
        return reader.snapshot;
    }
    if (!text->size)
        fail(text, "no job %s in the ledger or its archive; it may have expired", id);
    snapshot_release(reader.snapshot);
    return NULL;
}

static void take_message(Answer *answer, void *context)
{
    Buffer *out = context;
    Arena arena = {0};
    if (answer->failure)
        buffer_printf(out, "(could not be read: %s)", answer->reason);
    else if (cursor_next_row(&answer->rows))
        buffer_add(out, wire_text(cursor_take(&answer->rows), &arena));
    else
        buffer_add(out, "(the ledger has no message for this job)");
    arena_free(&arena);
}

void ledger_read_error_message(Ledger *ledger, const char *job_id, Buffer *out)
{
    session_queue(ledger, &(Question){.statement = "error_message",
                                      .part = PART_NONE,
                                      .parameters = {job_id},
                                      .take = take_message,
                                      .context = out});
}
