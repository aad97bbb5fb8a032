-- Terminal fires that no stretch of history holds, as they lack a time. $1 is a row limit.
SELECT {>fire_schedule}, created_at
FROM (SELECT metadata, created_at, status, finished_at FROM {schema}.jobs
      UNION ALL
      SELECT metadata, created_at, status, finished_at FROM {schema}.jobs_archive) AS job
WHERE {>terminal} AND finished_at IS NULL AND {>fire_schedule} IS NOT NULL
LIMIT $1
