-- As last_fires.sql, for jobs $1 that it found before. None ended before its instant in $2.
SELECT number, id, status::text, finished_at, error_class::text
FROM unnest($1::uuid[], $2::timestamptz[]) WITH ORDINALITY AS asked (job, at, number),
     LATERAL (SELECT id, status, finished_at, error_class FROM {schema}.jobs WHERE id = job
              UNION ALL
              SELECT id, status, finished_at, error_class FROM {schema}.jobs_archive
              WHERE id = job AND finished_at >= at
              LIMIT 1) AS found
