-- Running jobs, longest first. A fleet runs few enough to sort.
WITH {>job_filter},
running AS MATERIALIZED (SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE status = 'running'),
walk AS (
    SELECT * FROM running WHERE (coalesce(started_at, 'infinity'), id) > ($9, $10)
    ORDER BY coalesce(started_at, 'infinity'), id
)
{>job_page}
