-- Of the jobs that finished from $4 to $5, which is after $1, what they were at $1. A workflow's
-- root never starts, but was never due either.
WITH finished AS NOT MATERIALIZED (
    SELECT *
    FROM (SELECT id AS job_id, false AS archived, queue, actor, status, created_at, scheduled_at, started_at, finished_at,
                 {jobs.assignment_routed|false} AS routed, {jobs.progress_seq|0} AS progress,
                 {jobs.cancel_requested_at|NULL::timestamptz} AS cancel_requested_at, {jobs.attempt|1} AS attempt
          FROM {schema}.jobs WHERE {jobs.step_key?step_key IS DISTINCT FROM '__flow__'|true}
          UNION ALL
          SELECT id, true, queue, actor, status, created_at, scheduled_at, started_at, finished_at,
                 {jobs_archive.assignment_routed|false}, {jobs_archive.progress_seq|0},
                 {jobs_archive.cancel_requested_at|NULL::timestamptz}, {jobs_archive.attempt|1}
          FROM {schema}.jobs_archive
          WHERE {jobs_archive.step_key?step_key IS DISTINCT FROM '__flow__'|true}) AS job
    WHERE {>terminal} AND finished_at BETWEEN $4::timestamptz AND $5::timestamptz
),
job AS (
    SELECT job_id AS id, queue, actor, created_at, scheduled_at, started_at, finished_at, routed, progress,
           cancel_requested_at, NULL::timestamptz AS lock_expires_at
    FROM finished
    {job_attempts.due_at?
    UNION ALL
    {>past_tries} FROM finished AS job, LATERAL ({>earlier_tries} OFFSET 0) AS try
    WHERE job.attempt > 1 AND job.created_at <= $1::timestamptz AND job.scheduled_at > $1
      AND (job.started_at > $1) IS NOT FALSE AND try.finished_at > $1|}
)
{>past_groups}
