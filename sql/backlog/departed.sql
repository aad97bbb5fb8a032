-- By queue, the jobs that were due at $1 and have finished since. $2 is a row limit.
SELECT queue::text, count(*)
FROM (SELECT queue, status, scheduled_at, started_at, finished_at FROM {schema}.jobs
      UNION ALL
      SELECT queue, status, scheduled_at, started_at, finished_at FROM {schema}.jobs_archive) AS job
WHERE {>terminal} AND finished_at > $1::timestamptz AND scheduled_at <= $1
  AND (started_at > $1 OR started_at IS NULL)
GROUP BY 1
LIMIT $2
