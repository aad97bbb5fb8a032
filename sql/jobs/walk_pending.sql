-- Pending jobs, in the order of the index that workers claim from.
WITH {>job_filter},
walk AS (
    SELECT *
    FROM (SELECT {>job_columns}, false AS archived FROM {schema}.jobs
          WHERE status = 'pending' AND ($3 = '' OR queue = $3) AND ($4 = '' OR actor = $4) AND queue >= $11
            AND attempt >= $2) AS job
    WHERE (queue, -coalesce(priority::int, 0), coalesce(scheduled_at, 'infinity'), id) > ($11, -$12, $9, $10)
    ORDER BY queue, priority DESC, scheduled_at, id
)
{>job_page}
