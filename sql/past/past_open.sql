-- Of the jobs that are running now or wait for a retry, what they were at $1. waiting.sql has the others
-- that still wait.
WITH job AS (
    SELECT id, queue, actor, created_at, scheduled_at, started_at, now() AS finished_at,
           {jobs.assignment_routed|false} AS routed, {jobs.progress_seq|0} AS progress,
           {jobs.cancel_requested_at|NULL::timestamptz} AS cancel_requested_at, lock_expires_at
    FROM {schema}.jobs WHERE status = 'running' AND started_at IS NOT NULL
    {job_attempts.due_at?
    UNION ALL
    {>past_tries}
    FROM (SELECT id AS job_id, false AS archived, queue, actor, created_at, scheduled_at,
                 {jobs.assignment_routed|false} AS routed
          FROM {schema}.jobs WHERE status IN ('pending', 'scheduled') AND {jobs.attempt|0} > 0
          UNION ALL
          SELECT id, false, queue, actor, created_at, scheduled_at, {jobs.assignment_routed|false}
          FROM {schema}.jobs WHERE status = 'running' AND {jobs.attempt|0} > 1) AS job,
         LATERAL ({>earlier_tries} OFFSET 0) AS try
    WHERE job.created_at <= $1::timestamptz AND job.scheduled_at > $1 AND try.finished_at > $1|}
)
{>past_groups}
