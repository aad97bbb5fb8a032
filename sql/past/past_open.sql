-- Of the jobs that are running now or wait for a retry, what they were at $1. waiting.sql has the others
-- that still wait.
WITH job AS (
    SELECT id, queue, actor, created_at, scheduled_at, started_at, now() AS finished_at,
           {jobs.assignment_routed|false} AS routed, {jobs.progress_seq|0} AS progress,
           {jobs.cancel_requested_at|NULL::timestamptz} AS cancel_requested_at, lock_expires_at
    FROM {schema}.jobs WHERE status = 'running' AND started_at IS NOT NULL
    {job_attempts.due_at?
    UNION ALL
    {>past_tries} FROM ({>open_retried}) AS job, LATERAL ({>earlier_tries} OFFSET 0) AS try
    WHERE job.created_at <= $1::timestamptz AND job.scheduled_at > $1 AND try.finished_at > $1|}
)
{>past_groups}
