/* Reads what is waiting, running and configured now, in one round trip. */
#include "ledger/session.h"

#include <math.h>

#include "base/format.h"
#include "base/text.h"

enum { MAX_PRESENT_ROWS = 250 * 1000 };

static const char *take_text(Cursor *row, Facts *facts)
{
    return wire_text(cursor_take(row), &facts->arena);
}

/* For a column that the schema says is never null. */
static const char *take_name(Cursor *row, Facts *facts)
{
    const char *name = take_text(row, facts);
    return name ? name : "";
}

static const char *take_id(Cursor *row, Facts *facts)
{
    return wire_uuid_text(cursor_take(row), &facts->arena);
}

static void read_waiting(Cursor *row, Facts *facts)
{
    /* By the number that waiting.sql gives each class. */
    static const WaitingGroup classes[] = {
        {.state = WAITING_ARMED},
        {.state = WAITING_ARMED},
        {.state = WAITING_DUE, .due_before_recent_span = true, .routed = true},
        {.state = WAITING_DUE, .due_before_recent_span = true},
        {.state = WAITING_DUE, .routed = true},
        {.state = WAITING_DUE},
        {.state = WAITING_LATER},
    };
    const char *queue = take_name(row, facts);
    const char *actor = take_name(row, facts);
    WaitingGroup group = classes[(size_t)wire_integer(cursor_take(row)) % COUNT_OF(classes)];
    group.queue = queue;
    group.actor = actor;
    Wire stamp = cursor_take(row);
    group.is_fire = stamp.bytes != NULL;
    group.fire.schedule = wire_take_integer(&stamp, 8);
    group.count = wire_number(cursor_take(row));
    group.first_scheduled_at = wire_instant(cursor_take(row));
    group.last_scheduled_at = wire_instant(cursor_take(row));
    group.fire.created_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->waiting, group);
}

static void read_running(Cursor *row, Facts *facts)
{
    RunningJob job = {.id = take_id(row, facts)};
    job.queue = take_name(row, facts);
    job.actor = take_name(row, facts);
    job.worker_id = take_id(row, facts);
    job.scheduled_at = wire_instant(cursor_take(row));
    job.started_at = wire_instant(cursor_take(row));
    job.heartbeat_at = wire_instant(cursor_take(row));
    job.lease_expires_at = wire_instant(cursor_take(row));
    job.cancelling = wire_flag(cursor_take(row));
    Wire stamp = cursor_take(row);
    job.is_fire = stamp.bytes != NULL;
    job.fire.schedule = wire_integer(stamp);
    job.fire.created_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->running, job);
}

static void read_worker(Cursor *row, Facts *facts)
{
    WorkerFact worker = {.id = take_id(row, facts)};
    worker.hash = wire_integer(cursor_take(row));
    worker.hostname = take_name(row, facts);
    worker.pid = wire_number(cursor_take(row));
    worker.label = take_text(row, facts);
    worker.queues = wire_texts(cursor_take(row), &facts->arena);
    worker.started_at = wire_instant(cursor_take(row));
    worker.last_seen_at = wire_instant(cursor_take(row));
    if (!text_to_number(take_name(row, facts), &worker.slots))
        worker.slots = NAN;
    ARRAY_PUSH(facts->workers, worker);
}

static void read_actor(Cursor *row, Facts *facts)
{
    ActorFact actor = {.actor = take_name(row, facts)};
    actor.queue = take_name(row, facts);
    actor.max_concurrent = wire_number(cursor_take(row));
    ARRAY_PUSH(facts->actors, actor);
}

static QueueFact take_queue_fact(Cursor *row, Facts *facts)
{
    QueueFact fact = {.queue = take_name(row, facts)};
    fact.number = wire_number(cursor_take(row));
    return fact;
}

static void read_queue_cap(Cursor *row, Facts *facts)
{
    ARRAY_PUSH(facts->queue_caps, take_queue_fact(row, facts));
}

static void read_departed(Cursor *row, Facts *facts)
{
    ARRAY_PUSH(facts->departed, take_queue_fact(row, facts));
}

static void read_schedule(Cursor *row, Facts *facts)
{
    ScheduleFact schedule = {.id = take_id(row, facts)};
    schedule.hash = wire_integer(cursor_take(row));
    schedule.actor = take_name(row, facts);
    schedule.name = take_text(row, facts);
    schedule.cron_expr = take_text(row, facts);
    schedule.timezone = take_text(row, facts);
    schedule.dst_strategy = take_text(row, facts);
    schedule.enabled = wire_flag(cursor_take(row));
    schedule.disabled_by = take_text(row, facts);
    schedule.next_fire_at = wire_instant(cursor_take(row));
    schedule.last_fired_at = wire_instant(cursor_take(row));
    schedule.consecutive_failures = wire_number(cursor_take(row));
    ARRAY_PUSH(facts->schedules, schedule);
}

static void read_leader(Cursor *row, Facts *facts)
{
    facts->leader.worker_id = take_id(row, facts);
    facts->leader.last_seen_at = wire_instant(cursor_take(row));
}

static void read_undated_fire(Cursor *row, Facts *facts)
{
    Fire fire = {.schedule = wire_integer(cursor_take(row))};
    fire.created_at = wire_instant(cursor_take(row));
    ARRAY_PUSH(facts->undated_fires, fire);
}

static void read_older_job(Cursor *row, Facts *facts)
{
    facts->older_job_at = wire_instant(cursor_take(row));
}

static const char *cron_bounds(Ledger *ledger, Instant now)
{
    Instant bounds[2 * WINDOW_COUNT + 1] = {now};
    /* In rising order, as each window is more than twice the one before. */
    for (int i = 0; i < 2 * WINDOW_COUNT; i++)
        bounds[i] = now - (2 - i % 2) * window_span(WINDOW_COUNT - 1 - i / 2);
    bounds[COUNT_OF(bounds) - 1] = now;
    return session_instants(ledger, bounds, COUNT_OF(bounds));
}

typedef struct {
    const char *statement;
    Part part;
    void (*read_row)(Cursor *row, Facts *facts);
    Query query;
} Reading;

static bool keep_rows(const Reading *reading, const Request *request, Facts *facts)
{
    const char *reason = request->reason;
    if (PQntuples(request->query.result) > MAX_PRESENT_ROWS)
        reason = arena_printf(&facts->arena, "more than the limit of %s rows",
                              format_count(MAX_PRESENT_ROWS).text);
    if (reason && reading->part != PART_NONE)
        facts->errors[reading->part] = arena_string(&facts->arena, reason);
    for (Cursor row = {.result = request->query.result}; !reason && cursor_next_row(&row);)
        reading->read_row(&row, facts);
    return !reason;
}

void ledger_read_present(Ledger *ledger, Window widest, bool wants_departed, Facts *facts)
{
    const char *limit = arena_printf(&ledger->arena, "%d", MAX_PRESENT_ROWS + 1);
    const char *now = session_instant(ledger, facts->now);
    const char *lately = session_instant(ledger, facts->now - RECENT_SPAN);
    const char *start = session_instant(ledger, facts->now - window_span(widest));
    const char *bounds = cron_bounds(ledger, facts->now);
    const Query limited = {.parameters = {limit}};
    const Reading readings[] = {
        {"waiting", PART_WAITING, read_waiting, {.parameters = {now, lately, bounds, limit}}},
        {"running", PART_RUNNING, read_running, limited},
        {"workers", PART_WORKERS, read_worker, limited},
        {"actors", PART_ACTORS, read_actor, limited},
        {"queue_caps", PART_QUEUES, read_queue_cap, limited},
        {"schedules", PART_SCHEDULES, read_schedule, limited},
        {"leader", PART_LEADER, read_leader, limited},
        {"undated_fires", PART_FIRES, read_undated_fire, limited},
        {"older_job", PART_FINISHED, read_older_job, {.parameters = {start}}},
        {"departed", PART_NONE, read_departed, {.parameters = {lately, limit}}},
    };
    size_t count = COUNT_OF(readings) - !wants_departed;
    Request requests[COUNT_OF(readings)];
    for (size_t i = 0; i < count; i++)
        requests[i] = (Request){.statement = readings[i].statement,
                                .part = readings[i].part,
                                .query = readings[i].query};
    session_run(ledger, requests, count);
    for (size_t i = 0; i < count; i++) {
        bool kept = keep_rows(&readings[i], &requests[i], facts);
        facts->knows_departed = kept && readings[i].read_row == read_departed;
        request_clear(&requests[i]);
    }
}

void ledger_read_error_message(Ledger *ledger, const char *job_id, Buffer *out)
{
    Request request = {
        .statement = "error_message", .part = PART_NONE, .query.parameters = {job_id}};
    session_run(ledger, &request, 1);
    Cursor row = {.result = request.query.result};
    if (request.failure)
        buffer_printf(out, "(could not be read: %s)", request.reason);
    else if (cursor_next_row(&row))
        buffer_add(out, wire_text(cursor_take(&row), &ledger->arena));
    else
        buffer_add(out, "(the ledger has no message for this job)");
    request_clear(&request);
}
