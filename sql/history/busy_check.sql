-- Each bucket's fingerprint.
WITH {>slice}, {>archived_attempts}
SELECT number, sum(attempts)::int8, sum(offsets)
FROM (SELECT number, live.*
      FROM {>buckets},
           LATERAL (SELECT count(*) AS attempts, sum(started_at - $1) AS offsets
                    FROM {schema}.job_attempts WHERE started_at BETWEEN first AND last) AS live
      UNION ALL
      SELECT width_bucket(started_at, $3), count(*), sum(started_at - $1)
      FROM archived_attempts WHERE started_at BETWEEN $1 AND $2
      GROUP BY 1) AS tier
GROUP BY 1
