-- Each bucket's fingerprint.
WITH {>slice}, {>archived_attempts}
SELECT width_bucket(started_at, $3), count(*), sum(started_at - $1)
FROM (SELECT started_at FROM {schema}.job_attempts
      UNION ALL
      SELECT started_at FROM archived_attempts) AS attempt
WHERE started_at BETWEEN $1 AND $2
GROUP BY 1
