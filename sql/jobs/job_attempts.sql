-- The last $2 attempts at job $1. If $3 it is archived, and they started from $4 to $5.
SELECT attempt::int8, started_at, finished_at, duration_ms::int8, outcome::text, error_class::text, worker_id,
       (SELECT hostname || ':' || pid FROM {schema}.workers w WHERE w.id = worker_id)
FROM (SELECT attempt, started_at, finished_at, duration_ms, outcome, error_class, worker_id
      FROM {schema}.job_attempts WHERE job_id = $1::uuid
      UNION ALL
      SELECT attempt, started_at, finished_at, duration_ms, outcome, error_class, worker_id
      FROM {schema}.job_attempts_archive
      WHERE $3::bool AND job_id = $1 AND started_at BETWEEN $4::timestamptz AND $5::timestamptz
      ORDER BY attempt DESC LIMIT $2) AS attempt
ORDER BY attempt
