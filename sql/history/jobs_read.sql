-- The finished jobs of a slice.
WITH {>slice},
job AS (
    SELECT queue, actor, deferred, status, attempt, job_id, metadata, created_at, scheduled_at, started_at,
           finished_at, error_class
    FROM ({>finished_jobs}) AS job LIMIT $4
)
{>packed_jobs}
