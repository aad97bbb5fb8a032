-- The jobs with the ids $13. Without a rank they go by falling id, which for TaskQ's ids is newest first.
WITH {>walk_parameters},
live AS MATERIALIZED (SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE id = ANY ($13)),
walk AS (
    SELECT *
    FROM (SELECT * FROM live
          UNION ALL
          SELECT {>job_columns}, true FROM {schema}.jobs_archive
          WHERE id = ANY ($13) AND (SELECT count(*) FROM live) < cardinality($13)) AS job
    WHERE coalesce(finished_at, $7) BETWEEN $14 AND $9
)
{>walk_ranked}
