-- How far back from $2 a walk through the finished jobs with a status in $1 may go in one step: to where
-- some index has given $4 rows. Null if none has so many from $3 on. $5 is the schema. The newer index on
-- the jobs is in order only within a status, and the older only across them all.
WITH index AS (SELECT EXISTS ({>status_index} AND n.nspname = $5) AS by_status)
SELECT greatest(
    (SELECT max(job.finished_at)
     FROM unnest($1::{schema}.job_status[]) AS wanted,
          LATERAL (SELECT finished_at FROM {schema}.jobs
                   WHERE {>terminal} AND status = wanted AND finished_at BETWEEN $3::timestamptz AND $2::timestamptz
                   ORDER BY finished_at DESC OFFSET $4::int LIMIT 1) AS job
     WHERE (SELECT by_status FROM index)),
    (SELECT finished_at FROM {schema}.jobs
     WHERE {>terminal} AND finished_at BETWEEN $3 AND $2 AND NOT (SELECT by_status FROM index)
     ORDER BY finished_at DESC OFFSET $4 LIMIT 1),
    (SELECT finished_at FROM {schema}.jobs_archive WHERE finished_at BETWEEN $3 AND $2
     ORDER BY finished_at DESC OFFSET $4 LIMIT 1))
