-- The latest jobs that crashed, were abandoned, or were cancelled while running with no request.
-- A job that is cancelled while it waits has no request either, but then no cancelled attempt.
WITH {>inquiry}
SELECT {>clue}, 1::int8
FROM unnest('{crashed,abandoned,cancelled}'::{schema}.job_status[]) AS wanted,
     LATERAL (SELECT *
              FROM (SELECT id, actor, queue, status, error_class, created_at, started_at, finished_at,
                           {jobs.cancel_requested_at|finished_at} AS requested_at
                    FROM {schema}.jobs
                    UNION ALL
                    SELECT id, actor, queue, status, error_class, created_at, started_at, finished_at,
                           {jobs_archive.cancel_requested_at|finished_at}
                    FROM {schema}.jobs_archive) AS job
              WHERE {>terminal} AND status = wanted AND finished_at <= $2 AND finished_at >= $2 - $3
              ORDER BY finished_at DESC
              LIMIT 1000) AS job
WHERE status <> 'cancelled'
   OR requested_at IS NULL AND started_at IS NOT NULL
      AND (SELECT true FROM (SELECT job_id, outcome, started_at FROM {schema}.job_attempts
                             UNION ALL
                             SELECT job_id, outcome, started_at FROM {schema}.job_attempts_archive) AS attempt
           WHERE job_id = id AND outcome = 'cancelled' AND attempt.started_at >= job.started_at LIMIT 1)
