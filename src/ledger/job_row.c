#include "ledger/job_row.h"

#include <string.h>

#include "base/text.h"
#include "model/column.h"

Snapshot *job_snapshot_new(const Ledger *ledger)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->taken_at = ledger->facts->now;
    snapshot_set_source(snapshot, &ledger->facts->source);
    return snapshot;
}

/* A job that waits again still has its last attempt's start. */
static void time_job(JobRow *job, Instant now)
{
    bool is_running = text_equal(job->status, "running");
    if (text_equal(job->status, "pending")) {
        if (job->scheduled_at <= now)
            job->wait_s = seconds_between(job->scheduled_at, now);
    } else if (!text_equal(job->status, "scheduled")) {
        job->wait_s = seconds_between(job->scheduled_at, job->started_at);
        job->run_s = seconds_between(job->started_at, is_running ? now : job->finished_at);
    }
}

static void take_columns(JobRow *job, Cursor *row, Snapshot *snapshot)
{
    Arena *arena = &snapshot->arena;
    job->id = wire_uuid_text(cursor_take(row), arena);
    job->row.queue = wire_text(cursor_take(row), arena);
    job->row.actor = wire_text(cursor_take(row), arena);
    job->status = wire_text(cursor_take(row), arena);
    job->archived = flag_of(wire_flag(cursor_take(row)));
    job->attempt = wire_number(cursor_take(row));
    job->max_attempts = wire_number(cursor_take(row));
    job->priority = wire_number(cursor_take(row));
    job->created_at = wire_instant(cursor_take(row));
    job->scheduled_at = wire_instant(cursor_take(row));
    job->started_at = wire_instant(cursor_take(row));
    job->finished_at = wire_instant(cursor_take(row));
    job->error_class = wire_text(cursor_take(row), arena);
    job->worker_id = wire_uuid_text(cursor_take(row), arena);
    job->worker = wire_text(cursor_take(row), arena);
    job->tags = wire_texts(cursor_take(row), arena);
    job->fairness_key = wire_text(cursor_take(row), arena);
    job->awaiting = wire_text(cursor_take(row), arena);
    job->schedule_id = wire_text(cursor_take(row), arena);
    time_job(job, snapshot->taken_at);
}

JobRow *job_row_add(Cursor *row, Snapshot *snapshot)
{
    Cursor ahead = *row;
    bool added = false;
    JobRow *job = snapshot_obtain(snapshot, TABLE_JOBS,
                                  wire_uuid_text(cursor_take(&ahead), &snapshot->arena), &added);
    take_columns(job, row, snapshot);
    return job;
}

void job_row_copy(const JobRow *job, Snapshot *snapshot)
{
    Arena *arena = &snapshot->arena;
    bool added = false;
    JobRow *copy = snapshot_obtain(snapshot, TABLE_JOBS, job->id, &added);
    const char *key = copy->row.key;
    *copy = *job;
    copy->row.key = key;
    const TableInfo *table = &table_info[TABLE_JOBS];
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (column_storage(column) == STORED_TEXT)
            *(const char **)((char *)copy + column->offset) =
                arena_string(arena, FIELD_OF(const char *, column, &job->row));
    }
    copy->tags = texts_copy(job->tags, arena);
}

IdRange job_id_range(Ledger *ledger, Label digits)
{
    size_t known = strlen(digits.text);
    return (IdRange){
        .low = arena_printf(&ledger->arena, "%s%s", digits.text, &LOWEST_ID[known]),
        .high = arena_printf(&ledger->arena, "%s%s", digits.text, &HIGHEST_ID[known]),
    };
}
