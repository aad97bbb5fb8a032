-- Scheduled jobs, soonest first.
WITH {>job_filter},
walk AS (
    SELECT {>job_columns}, false AS archived FROM {schema}.jobs
    WHERE status = 'scheduled' AND ($3 = '' OR queue = $3) AND ($4 = '' OR actor = $4) AND attempt >= $2
      AND (coalesce(scheduled_at, 'infinity'), id) > ($9, $10)
    ORDER BY scheduled_at, id
)
{>job_page}
