-- Each bucket's fingerprint, from the indexes alone.
WITH {>slice}
SELECT number, fingerprint.*
FROM {>buckets},
     LATERAL (SELECT count(*), sum(finished_at - $1)
              FROM (SELECT finished_at, false AS archived FROM {schema}.jobs WHERE {>terminal}
                    UNION ALL
                    SELECT finished_at, true FROM {schema}.jobs_archive) AS job
              WHERE finished_at BETWEEN first AND last
                AND (NOT archived OR $9 AND finished_at BETWEEN $1 AND $2)) AS fingerprint
