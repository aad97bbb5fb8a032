#include "ledger/read_past.h"

#include <math.h>

#include "ledger/fact_reading.h"
#include "ledger/read_backlog.h"
#include "ledger/read_occasional.h"

static void take_start(Answer *answer, void *context)
{
    PastStart *start = context;
    replace_string(&start->failure, answer->reason);
    if (!cursor_next_row(&answer->rows))
        return;
    start->has_finished_jobs = wire_flag(cursor_take(&answer->rows));
    start->first_job_at = wire_instant(cursor_take(&answer->rows));
}

PastStart ledger_read_past_start(Ledger *ledger, Instant at)
{
    PastStart start = {.first_job_at = INSTANT_NONE};
    session_queue(ledger,
                  &(Question){.statement = "past_start",
                              .part = PART_NONE,
                              .parameters = {session_instant(ledger, at), ledger->settings.schema},
                              .take = take_start,
                              .context = &start});
    ledger_send(ledger);
    return start;
}

static void read_group(Cursor *row, Facts *facts)
{
    WaitingGroup group = {.queue = take_name(row, facts), .state = WAITING_DUE};
    group.actor = take_name(row, facts);
    const char *running_id = take_id(row, facts);
    group.count = wire_number(cursor_take(row));
    group.first_scheduled_at = wire_instant(cursor_take(row));
    group.last_scheduled_at = wire_instant(cursor_take(row));
    group.first_created_at = wire_instant(cursor_take(row));
    Instant started_at = wire_instant(cursor_take(row));
    group.routed = wire_flag(cursor_take(row));
    group.last_created_at = group.first_created_at;
    group.priority = NAN;
    Instant cancel_requested_at = wire_instant(cursor_take(row));
    Instant lease_expires_at = wire_instant(cursor_take(row));
    if (!running_id) {
        ARRAY_PUSH(facts->waiting, group);
        return;
    }
    ARRAY_PUSH(facts->running, (RunningJob){.id = running_id,
                                            .queue = group.queue,
                                            .actor = group.actor,
                                            .routed = group.routed,
                                            .created_at = group.first_created_at,
                                            .scheduled_at = group.first_scheduled_at,
                                            .started_at = started_at,
                                            .heartbeat_at = INSTANT_NONE,
                                            .lease_expires_at = lease_expires_at,
                                            .cancel_requested_at = cancel_requested_at,
                                            .cancelling = cancel_requested_at != INSTANT_NONE,
                                            .priority = NAN,
                                            .progress = wire_number(cursor_take(row))});
}

/* Where model/waiting.h has groups part, and at the steps of a frame, if there is one. */
static const char *steps_before(Ledger *ledger, Instant at, const Timeline *frame)
{
    Instants steps = {0};
    for (int64_t age = HOUR; age > 0; age -= age > RECENT_SPAN ? COARSE_STEP : FINE_STEP)
        ARRAY_PUSH(steps, at - age + 1);
    for (size_t step = 0; frame && step < frame->count; step++)
        ARRAY_PUSH(steps, frame->start + (int64_t)step * frame->step + 1);
    return with_late_bounds(ledger, &steps, at);
}

static void read_older_job(Cursor *row, Facts *facts)
{
    facts->older_job_at = wire_instant(cursor_take(row));
}

void ledger_read_past_open(Ledger *ledger, Window window, const Timeline *frame, Facts *facts)
{
    ledger_read_crashes(ledger, facts);
    queue_facts(
        ledger, facts,
        &(FactReading){.statement = "past_open",
                       .part = PART_WAITING,
                       .read_row = read_group,
                       .parameters = {session_instant(ledger, facts->now),
                                      steps_before(ledger, facts->now, frame), FACT_ROW_LIMIT}});
    queue_facts(
        ledger, facts,
        &(FactReading){.statement = "older_job",
                       .part = PART_FINISHED,
                       .read_row = read_older_job,
                       .parameters = {session_instant(ledger, facts->now - window_span(window))}});
}

void ledger_read_past_finished(Ledger *ledger, Instant from, Instant to, const Timeline *frame,
                               Facts *facts)
{
    queue_facts(ledger, facts,
                &(FactReading){
                    .statement = "past_finished",
                    .part = PART_WAITING,
                    .read_row = read_group,
                    .parameters = {session_instant(ledger, facts->now),
                                   steps_before(ledger, facts->now, frame), FACT_ROW_LIMIT,
                                   session_instant(ledger, from),
                                   session_instant(ledger, to == INSTANT_FUTURE ? to : to - 1)}});
}
