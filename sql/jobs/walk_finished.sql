-- The jobs of both tiers that finished from $14 to $9.
WITH {>walk_parameters},
walk AS (
    SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE {>terminal} AND finished_at BETWEEN $14 AND $9
    UNION ALL
    SELECT {>job_columns}, true FROM {schema}.jobs_archive WHERE finished_at BETWEEN $14 AND $9
)
{>walk_ranked}
