-- Pending jobs, in the order of the index that workers claim from. At worst it reads them all, as each
-- refresh does. The limit lies right above the sort, so jobs that came due together are not all kept.
WITH {>walk_parameters}
SELECT 0::float8, {>job_outputs}
FROM (SELECT *
      FROM (SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE status = 'pending' AND queue >= $11) AS job
      WHERE {>walk_match}
        AND (queue, -coalesce(priority::int, 0), coalesce(scheduled_at, 'infinity'), id) > ($11, -$12, $9, $10)
      ORDER BY queue, priority DESC, scheduled_at, id LIMIT 101) AS job
