-- Each bucket's fingerprint, from the indexes alone.
WITH {>slice}
SELECT width_bucket(finished_at, $3), count(*), sum(finished_at - $1)
FROM (SELECT finished_at FROM {schema}.jobs WHERE {>terminal}
      UNION ALL
      SELECT finished_at FROM {schema}.jobs_archive) AS job
WHERE finished_at BETWEEN $1 AND $2
GROUP BY 1
