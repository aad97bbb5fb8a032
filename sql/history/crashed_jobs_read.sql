-- As jobs_read.sql, once a job has been met that only its attempts explain. A crashed job has no
-- error class but its last attempt's, and a job that was cancelled while it waited has no request.
WITH {>slice},
job AS (
    SELECT queue, actor, deferred, status, attempt, job_id, metadata, created_at, scheduled_at, started_at,
           {release.old?identity_key, tags,|} finished_at, progress, is_root, archived AND $9 AS archived,
           {>may_be_interrupted} AND EXISTS (
               SELECT FROM (SELECT job_id, outcome, started_at FROM {schema}.job_attempts
                            UNION ALL
                            SELECT job_id, outcome, started_at FROM {schema}.job_attempts_archive WHERE $9) AS try
               WHERE try.job_id = job.job_id AND outcome = 'cancelled' AND try.started_at >= job.started_at
               OFFSET 0) AS interrupted,
           CASE WHEN status = 'crashed' AND error_class IS NULL THEN coalesce(
               {job_attempts.error_class?
                   (SELECT error_class FROM {schema}.job_attempts AS try
                    WHERE try.job_id = job.job_id ORDER BY {job_attempts.attempt|started_at} DESC LIMIT 1)|NULL},
               {job_attempts_archive.error_class?
                   (SELECT error_class FROM {schema}.job_attempts_archive AS try
                    WHERE $9 AND try.job_id = job.job_id AND try.started_at <= $2 + interval '1 minute'
                    ORDER BY {job_attempts_archive.attempt|started_at} DESC LIMIT 1)|NULL})
           ELSE error_class END AS error_class
    FROM ({>finished_jobs}) AS job WHERE actor <> ALL ($13) LIMIT $4
)
{>packed_jobs}
