-- Running jobs, longest first.
WITH {>walk_parameters}
SELECT 0::float8, {>job_outputs}
FROM (SELECT * FROM (SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE status = 'running') AS job
      WHERE {>walk_match} AND (coalesce(started_at, 'infinity'), id) > ($9, $10)
      ORDER BY coalesce(started_at, 'infinity'), id LIMIT 101) AS job
