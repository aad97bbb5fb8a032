-- Of the jobs that are running now, what they were at $1. waiting.sql has those that still wait.
WITH job AS (
    SELECT id, queue, actor, created_at, scheduled_at, started_at, now() AS finished_at,
           {jobs.assignment_routed|false} AS routed, {jobs.progress_seq|0} AS progress,
           {jobs.cancel_requested_at|NULL::timestamptz} AS cancel_requested_at, lock_expires_at
    FROM {schema}.jobs WHERE status = 'running' AND started_at IS NOT NULL
)
{>past_groups}
