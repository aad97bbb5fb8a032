-- Each bucket's fingerprint and busy times, by worker, and if $8 by start too. Attempts that ended
-- at or after the watermark $7 are left to recent_read.sql.
WITH {>slice}, {>archived_attempts},
work AS (
    SELECT width_bucket(started_at, $3) AS bucket, worker_id, CASE WHEN $8 THEN started_at END AS at,
           count(*) AS attempts, sum(duration_ms::int4) AS busy_ms,
           sum(CASE WHEN $2 < 'infinity' OR isfinite(started_at) THEN started_at - $1 END) AS offsets
    FROM (SELECT started_at, duration_ms, worker_id
          FROM (SELECT job_id, started_at, finished_at, duration_ms, worker_id FROM {schema}.job_attempts
                UNION ALL
                SELECT job_id, started_at, finished_at, duration_ms, worker_id FROM archived_attempts) AS attempt
          WHERE started_at BETWEEN $1 AND $2 AND (finished_at < $7 OR finished_at IS NULL) AND {>in_part}
          LIMIT $4) AS attempt
    GROUP BY 1, 2, 3
)
SELECT bucket, sum(attempts)::int8, sum(offsets),
       string_agg(timestamptz_send(coalesce(at, $3[bucket]))
                  || int8send(uuid_hash_extended(worker_id, 0)) || int8send(busy_ms), '')
FROM work
GROUP BY 1
