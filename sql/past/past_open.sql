-- Of the jobs that are running now, what they were at $1. waiting.sql has those that still wait.
-- A retry rewrites a job's times, but a newer TaskQ keeps those of the attempt that failed. They are
-- looked for among the first failures of the next day, and not in the archive, which has no index for it.
WITH job AS (
    SELECT id, queue, actor, created_at, scheduled_at, started_at, now() AS finished_at,
           {jobs.assignment_routed|false} AS routed, {jobs.progress_seq|0} AS progress,
           {jobs.cancel_requested_at|NULL::timestamptz} AS cancel_requested_at, lock_expires_at
    FROM {schema}.jobs WHERE status = 'running' AND started_at IS NOT NULL
    {job_attempts.due_at?
    UNION ALL
    SELECT id, queue, actor, created_at, try.due_at, try.started_at, try.finished_at,
           {jobs.assignment_routed|false}, 0, NULL, NULL
    FROM (SELECT job_id, due_at, started_at, finished_at FROM {schema}.job_attempts
          WHERE outcome IN ('failed', 'crashed') AND finished_at > $1::timestamptz
            AND finished_at <= $1 + interval '24 hours' LIMIT 100000) AS try,
         LATERAL (SELECT id, queue, actor, created_at{jobs.assignment_routed?, assignment_routed|}
                  FROM {schema}.jobs
                  WHERE id = try.job_id AND scheduled_at > $1
                    AND (status IN ('pending', 'scheduled') OR started_at > $1) OFFSET 0) AS retried
    WHERE try.due_at <= $1|}
)
{>past_groups}
