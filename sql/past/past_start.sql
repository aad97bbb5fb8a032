-- Whether any job had finished by $1. If none had, when the earliest of the jobs that finished first,
-- or still have not, was created. $2 is the schema.
WITH first_finished AS (
    (SELECT created_at FROM {schema}.jobs_archive ORDER BY finished_at LIMIT 1000)
    UNION ALL
    SELECT job.created_at
    FROM unnest(enum_range(NULL::{schema}.job_status)) AS kind,
         LATERAL (SELECT created_at FROM {schema}.jobs WHERE status = kind AND {>terminal}
                  ORDER BY finished_at LIMIT 1000) AS job
    WHERE EXISTS ({>status_index} AND n.nspname = $2)
    UNION ALL
    (SELECT created_at FROM {schema}.jobs WHERE {>terminal} AND NOT EXISTS ({>status_index} AND n.nspname = $2)
     ORDER BY finished_at LIMIT 1000)
)
SELECT has_finished,
       CASE WHEN NOT has_finished THEN
           least((SELECT min(created_at) FROM first_finished),
                 (SELECT min(created_at) FROM {schema}.jobs WHERE status IN ('pending', 'scheduled')),
                 (SELECT min(created_at) FROM {schema}.jobs WHERE status = 'running')) END
FROM (SELECT ({>older_job}) IS NOT NULL AS has_finished OFFSET 0) AS ledger
