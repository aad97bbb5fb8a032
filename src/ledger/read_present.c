#include "ledger/read_present.h"

#include <math.h>

#include "base/text.h"
#include "ledger/fact_reading.h"
#include "ledger/read_last_fires.h"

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
    job.created_at = job.fire.created_at = wire_instant(cursor_take(row));
    job.cancel_requested_at = wire_instant(cursor_take(row));
    job.routed = wire_flag(cursor_take(row));
    job.is_flow_root = wire_flag(cursor_take(row));
    job.is_step = wire_flag(cursor_take(row));
    job.priority = wire_number(cursor_take(row));
    job.progress = wire_number(cursor_take(row));
    ARRAY_PUSH(facts->running, job);
}

static void read_stuck_retry(Cursor *row, Facts *facts)
{
    map_obtain_text(&facts->stuck_retries, take_id(row, facts), 1);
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
    worker.row_age = wire_number(cursor_take(row));
    worker.runs_steps = wire_flag(cursor_take(row));
    worker.refuses_steps = wire_flag(cursor_take(row));
    worker.only_polls = wire_flag(cursor_take(row));
    ARRAY_PUSH(facts->workers, worker);
}

static void read_actor(Cursor *row, Facts *facts)
{
    ActorFact actor = {.actor = take_name(row, facts)};
    actor.queue = take_name(row, facts);
    actor.max_concurrent = wire_number(cursor_take(row));
    actor.max_pending = wire_number(cursor_take(row));
    actor.row_age = wire_number(cursor_take(row));
    ARRAY_PUSH(facts->actors, actor);
}

static void read_queue_cap(Cursor *row, Facts *facts)
{
    QueueFact cap = {.queue = take_name(row, facts)};
    cap.number = wire_number(cursor_take(row));
    ARRAY_PUSH(facts->queue_caps, cap);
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

static void read_full_bucket(Cursor *row, Facts *facts)
{
    FullBucket bucket = {.name = take_name(row, facts)};
    bucket.slots = wire_number(cursor_take(row));
    bucket.actors = wire_texts(cursor_take(row), &facts->arena);
    ARRAY_PUSH(facts->full_buckets, bucket);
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

void ledger_read_present(Ledger *ledger, Window widest, Facts *facts)
{
    const char *start = session_instant(ledger, facts->now - window_span(widest));
    const FactReading readings[] = {
        {"running", PART_RUNNING, read_running, .parameters = {FACT_ROW_LIMIT}},
        {"workers", PART_WORKERS, read_worker, .parameters = {FACT_ROW_LIMIT}},
        {"actors", PART_ACTORS, read_actor, .parameters = {FACT_ROW_LIMIT}},
        {"queue_caps", PART_QUEUES, read_queue_cap, .parameters = {FACT_ROW_LIMIT}},
        {"schedules", PART_SCHEDULES, read_schedule, .parameters = {FACT_ROW_LIMIT},
         .then = note_last_fires},
        {"leader", PART_LEADER, read_leader, .parameters = {FACT_ROW_LIMIT}},
        {"full_buckets", PART_NONE, read_full_bucket, .parameters = {FACT_ROW_LIMIT}},
        {"stuck_retries", PART_RECENT, read_stuck_retry, .parameters = {FACT_ROW_LIMIT}},
        {"undated_fires", PART_FIRES, read_undated_fire, .parameters = {FACT_ROW_LIMIT}},
        {"older_job", PART_FINISHED, read_older_job, .parameters = {start}},
    };
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        queue_facts(ledger, facts, &readings[i]);
    read_last_fires(ledger);
}
