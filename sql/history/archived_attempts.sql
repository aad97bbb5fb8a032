-- Part of other statements. Archived attempts have no time index, but their jobs do, and a job
-- finishes after its attempts. So while at most $6 archived jobs finished since $5, their attempts
-- are fetched by key. Otherwise the table is scanned. Only one of the two arms ever runs.
archived_jobs AS MATERIALIZED (
    SELECT id FROM {schema}.jobs_archive WHERE finished_at >= $5 LIMIT $6 + 1
),
archived_attempts AS NOT MATERIALIZED (
    SELECT attempt.*
    FROM archived_jobs AS job,
         LATERAL (SELECT job_id, {job_attempts_archive.attempt|1}, started_at, finished_at, outcome, error_class, duration_ms, worker_id
                  FROM {schema}.job_attempts_archive
                  WHERE job_id = job.id OFFSET 0) AS attempt
    WHERE (SELECT count(*) FROM archived_jobs) <= $6
    UNION ALL
    SELECT job_id, {job_attempts_archive.attempt|1}, started_at, finished_at, outcome, error_class, duration_ms, worker_id
    FROM {schema}.job_attempts_archive
    WHERE (SELECT count(*) FROM archived_jobs) > $6
)
