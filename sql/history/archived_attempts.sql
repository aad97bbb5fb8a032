-- Part of other statements. Archived attempts have no time index, but their jobs do, and a job
-- finishes after its attempts. So while at most $6 archived jobs finished since $5, their attempts
-- are fetched by key. Otherwise the table is scanned. Only one of the two arms ever runs. The bounds
-- on started_at spare the chunks of an archive that is partitioned by it.
archived_jobs AS MATERIALIZED (
    SELECT id, least(created_at, started_at, finished_at) - interval '24 hours' AS before_attempts
    FROM {schema}.jobs_archive WHERE $9 AND finished_at >= $5 LIMIT $6 + 1
),
archived_attempts AS NOT MATERIALIZED (
    SELECT attempt.*
    FROM archived_jobs AS job,
         LATERAL (SELECT job_id, {job_attempts_archive.attempt|1}, started_at, finished_at, outcome,
                         error_class, duration_ms, worker_id
                  FROM {schema}.job_attempts_archive
                  WHERE $9 AND job_id = job.id
                    AND CASE WHEN $12 THEN started_at BETWEEN $1 AND $2
                             ELSE started_at >= before_attempts END
                  OFFSET 0) AS attempt
    WHERE $9 AND (SELECT count(*) FROM archived_jobs) <= $6
    UNION ALL
    SELECT job_id, {job_attempts_archive.attempt|1}, started_at, finished_at, outcome, error_class,
           duration_ms, worker_id
    FROM {schema}.job_attempts_archive
    WHERE $9 AND $6 < 2147483647 AND (SELECT count(*) FROM archived_jobs) > $6
)
