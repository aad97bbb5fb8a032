-- What recent_read.sql gives, for an instant of the past. Archived attempts have no time index, so they
-- are fetched through the jobs that had been tried by then. Those finished within the pairs of bounds $14.
WITH RECURSIVE {>slice},
archived_attempts AS (
    SELECT attempt.*
    FROM generate_series(1, cardinality($14::timestamptz[]), 2) AS pair,
         LATERAL (SELECT id, least(created_at, started_at, finished_at) - interval '24 hours' AS before_attempts
                  FROM {schema}.jobs_archive
                  WHERE finished_at >= $14[pair] AND finished_at < $14[pair + 1]
                    AND least(started_at, finished_at, CASE WHEN {jobs_archive.attempt|2} > 1 THEN created_at END)
                        <= $2 + interval '1 minute'
                  OFFSET 0) AS job,
         LATERAL (SELECT job_id, {job_attempts_archive.attempt|1}, started_at, finished_at, outcome,
                         error_class, duration_ms, worker_id
                  FROM {schema}.job_attempts_archive WHERE job_id = job.id AND started_at >= before_attempts
                  OFFSET 0) AS attempt
    WHERE $9
),
{>ended_attempts}
{>packed_attempts}
