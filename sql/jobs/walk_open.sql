-- The jobs that are running or waiting. Each refresh makes such a pass too.
WITH {>walk_parameters},
walk AS (
    SELECT {>job_columns}, false AS archived FROM {schema}.jobs WHERE status = 'running'
    UNION ALL
    SELECT {>job_columns}, false FROM {schema}.jobs WHERE status IN ('pending', 'scheduled')
)
{>walk_ranked}
