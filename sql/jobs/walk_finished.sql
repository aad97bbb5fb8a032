-- Finished jobs of both tiers, newest first: a merge of walks that each follow an index. The newer
-- index on the jobs is in order only within a status, and the older only across them all.
WITH {>job_filter},
index AS (SELECT EXISTS ({>status_index} AND n.nspname = $13) AS by_status),
live AS NOT MATERIALIZED (
    SELECT {>job_columns}, false AS archived FROM {schema}.jobs
    WHERE finished_at <= $9 AND (finished_at < $9 OR id < $10)
),
walk AS (
    SELECT *
    FROM (
          (SELECT * FROM live WHERE status = 'failed' AND 'failed' = ANY ($1) AND (SELECT by_status FROM index)
           ORDER BY finished_at DESC, id DESC)
          UNION ALL
          (SELECT * FROM live WHERE status = 'crashed' AND 'crashed' = ANY ($1) AND (SELECT by_status FROM index)
           ORDER BY finished_at DESC, id DESC)
          UNION ALL
          (SELECT * FROM live WHERE status = 'abandoned' AND 'abandoned' = ANY ($1) AND (SELECT by_status FROM index)
           ORDER BY finished_at DESC, id DESC)
          UNION ALL
          (SELECT * FROM live WHERE status = 'cancelled' AND 'cancelled' = ANY ($1) AND (SELECT by_status FROM index)
           ORDER BY finished_at DESC, id DESC)
          UNION ALL
          (SELECT * FROM live WHERE status = 'succeeded' AND 'succeeded' = ANY ($1) AND (SELECT by_status FROM index)
           ORDER BY finished_at DESC, id DESC)
          UNION ALL
          (SELECT * FROM live WHERE {>terminal} AND NOT (SELECT by_status FROM index)
           ORDER BY finished_at DESC, id DESC)
          UNION ALL
          (SELECT {>job_columns}, true FROM {schema}.jobs_archive
           WHERE finished_at <= $9 AND (finished_at < $9 OR id < $10)
           ORDER BY finished_at DESC, id DESC)) AS job
    ORDER BY finished_at DESC, id DESC
)
{>job_page}
