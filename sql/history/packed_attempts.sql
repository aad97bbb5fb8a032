-- Part of other statements: "ended_attempts", packed by their job's queue and actor and by how they ended.
SELECT job.queue::text, job.actor::text, outcome::text,
       CASE WHEN outcome IN ('failed', 'crashed') THEN error_class::text END, routed,
       job_finished_at IS NOT NULL AND number >= last_number,
       -- finish, then start, worker and milliseconds as in busy_read.sql, then the job
       string_agg(timestamptz_send(finished_at) || timestamptz_send(started_at)
                  || int8send(coalesce(uuid_hash_extended(worker_id, 0), 0))
                  || int8send(coalesce(duration_ms, 0)) || uuid_send(job_id) || int4send(number)
                  || timestamptz_send(coalesce(created_at, '-infinity'))
                  || timestamptz_send(coalesce(scheduled_at, '-infinity')), '')
FROM (SELECT * FROM ended_attempts WHERE {>in_part} LIMIT $4) AS attempt
LEFT JOIN LATERAL (SELECT queue, actor, created_at, scheduled_at, finished_at AS job_finished_at,
                          {jobs.attempt|0} AS last_number, {jobs.assignment_routed|false} AS routed
                   FROM {schema}.jobs WHERE id = job_id
                   UNION ALL
                   SELECT queue, actor, created_at, scheduled_at, finished_at,
                          {jobs_archive.attempt|0}, {jobs_archive.assignment_routed|false}
                   FROM {schema}.jobs_archive WHERE $9 AND id = job_id AND finished_at >= $5
                   LIMIT 1) AS job ON true
GROUP BY 1, 2, 3, 4, 5, 6
