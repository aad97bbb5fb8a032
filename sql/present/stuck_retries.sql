-- Running jobs whose attempt's number already has a row. $1 is a row limit.
-- Only a worker of TaskQ 0.2.2 is caught by that, and only a newer one records its slots.
SELECT id
FROM {schema}.jobs AS job
WHERE status = 'running'
  AND CASE WHEN locked_by_worker IN (SELECT id FROM {schema}.workers WHERE metadata ? 'max_concurrency')
           THEN false
           ELSE (SELECT true FROM {schema}.job_attempts
                 WHERE job_id = job.id AND attempt = {jobs.attempt?job.attempt|NULL} AND finished_at <= job.started_at)
      END
LIMIT $1
