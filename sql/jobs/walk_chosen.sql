-- The jobs with the ids $14, by falling id, which for TaskQ's ids is newest first.
WITH {>job_filter},
live AS MATERIALIZED (SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE id = ANY ($14)),
walk AS (
    SELECT *
    FROM (SELECT * FROM live
          UNION ALL
          SELECT {>job_columns}, true FROM {schema}.jobs_archive
          WHERE id = ANY ($14) AND (SELECT count(*) FROM live) < cardinality($14)) AS job
    WHERE id < $10
    ORDER BY id DESC
)
{>job_page}
