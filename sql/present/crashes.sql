-- The crashed attempts of the day before $1, of the jobs that crashed more than once and could then
-- still run, or were lost in the last 15 minutes. Each job's come newest first. $2 is a row limit.
SELECT job.id, actor::text, queue::text, coalesce(job.finished_at <= $1, false), crash.started_at, crash.finished_at
FROM (SELECT DISTINCT job_id FROM {schema}.job_attempts
      WHERE outcome = 'crashed' AND finished_at BETWEEN $1::timestamptz - interval '24 hours' AND $1
        AND {job_attempts.attempt|2} > 1
      LIMIT $2) AS again,
     LATERAL (SELECT id, actor, queue, finished_at FROM {schema}.jobs
              WHERE id = job_id
                AND (finished_at IS NULL AND NOT {>terminal} OR finished_at > $1
                     OR status IN ('crashed', 'abandoned') AND finished_at > $1 - interval '15 minutes')
              OFFSET 0) AS job,
     LATERAL (SELECT started_at, finished_at, count(*) OVER () AS crashes FROM {schema}.job_attempts
              WHERE job_id = job.id AND outcome || '' = 'crashed'
                AND finished_at BETWEEN $1 - interval '24 hours' AND $1
              ORDER BY finished_at DESC OFFSET 0) AS crash
WHERE crashes > 1
LIMIT $2
