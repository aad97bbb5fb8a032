-- Of the jobs that finished from $4 to $5, which is after $1, what they were at $1. A workflow's
-- root never starts, but was never due either.
WITH job AS (
    SELECT *, NULL::timestamptz AS lock_expires_at
    FROM (SELECT id, queue, actor, status, created_at, scheduled_at, started_at, finished_at,
                 {jobs.assignment_routed|false} AS routed, {jobs.progress_seq|0} AS progress,
                 {jobs.cancel_requested_at|NULL::timestamptz} AS cancel_requested_at
          FROM {schema}.jobs WHERE {jobs.step_key?step_key IS DISTINCT FROM '__flow__'|true}
          UNION ALL
          SELECT id, queue, actor, status, created_at, scheduled_at, started_at, finished_at,
                 {jobs_archive.assignment_routed|false}, {jobs_archive.progress_seq|0},
                 {jobs_archive.cancel_requested_at|NULL::timestamptz}
          FROM {schema}.jobs_archive
          WHERE {jobs_archive.step_key?step_key IS DISTINCT FROM '__flow__'|true}) AS job
    WHERE {>terminal} AND finished_at BETWEEN $4::timestamptz AND $5::timestamptz
)
{>past_groups}
