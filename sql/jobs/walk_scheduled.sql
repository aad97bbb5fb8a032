-- Scheduled jobs, soonest first.
WITH {>walk_parameters}
SELECT 0::float8, {>job_outputs}
FROM (SELECT * FROM (SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE status = 'scheduled') AS job
      WHERE {>walk_match} AND (coalesce(scheduled_at, 'infinity'), id) > ($9, $10)
      ORDER BY scheduled_at, id LIMIT 101) AS job
