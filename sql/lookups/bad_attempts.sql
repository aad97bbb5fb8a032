-- The latest attempts with outcome $4, each with its job's present status.
WITH {>inquiry}
SELECT {>clue}, 1::int8
FROM (SELECT job_id, error_class, started_at, finished_at
      FROM {schema}.job_attempts
      WHERE outcome = $4 AND finished_at < $2 AND finished_at >= $2 - $3
      ORDER BY finished_at DESC
      LIMIT 1000) AS attempt,
     LATERAL (SELECT id, actor, queue, status, created_at FROM {schema}.jobs WHERE id = job_id LIMIT 1) AS job
