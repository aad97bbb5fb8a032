-- Part of other statements: the worker that holds "job", or else the one that made its last attempt.
-- TaskQ clears locked_by_worker when an attempt ends.
coalesce(job.locked_by_worker,
         CASE WHEN job.archived THEN
             {job_attempts_archive.attempt?{job_attempts_archive.worker_id?
                 (SELECT a.worker_id FROM {schema}.job_attempts_archive a WHERE a.job_id = job.id
                  ORDER BY a.attempt DESC LIMIT 1)|NULL}|NULL}
         WHEN job.attempt > 0 OR job.started_at IS NOT NULL THEN
             {job_attempts.attempt?
                 (SELECT a.worker_id FROM {schema}.job_attempts a WHERE a.job_id = job.id
                  ORDER BY a.attempt DESC LIMIT 1)|NULL}
         END::uuid)
