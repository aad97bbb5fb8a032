-- The times of the jobs of the queues $3 and of the actors $4, packed by what they have in common.
-- They finished from $1 until before $2. It adds those that have been running or due since $5 or earlier,
-- and those that wait for a retry. A retry rewrites a job's due time, so its creation is sent too,
-- and its longest earlier wait.
SELECT queue::text, actor::text, fairness_key::text,
       CASE WHEN status IN ('failed', 'crashed', 'abandoned') THEN error_class::text END,
       status = 'succeeded', status IN ('failed', 'crashed', 'abandoned'),
       status IN ('crashed', 'abandoned') OR ({>may_be_interrupted}), is_retried,
       string_agg(timestamptz_send(coalesce(finished_at, '-infinity'))
                  || timestamptz_send(coalesce(scheduled_at, '-infinity'))
                  || timestamptz_send(coalesce(started_at, '-infinity'))
                  || CASE WHEN is_retried THEN timestamptz_send(created_at) || {>packed_earlier_wait} ELSE '' END, '')
FROM (SELECT queue, actor, {jobs.fairness_key|NULL::text} AS fairness_key, status, error_class, created_at, scheduled_at,
             started_at, finished_at, {jobs.cancel_requested_at|finished_at} AS cancel_requested_at,
             {jobs.attempt|1} AS attempt, metadata, id AS job_id, false AS archived
      FROM {schema}.jobs
      WHERE {>terminal} AND finished_at >= $1::timestamptz AND finished_at < $2::timestamptz
        AND {jobs.step_key?step_key IS DISTINCT FROM '__flow__'|true}
      UNION ALL
      SELECT queue, actor, {jobs_archive.fairness_key|NULL}, status, error_class, created_at, scheduled_at,
             started_at, finished_at, {jobs_archive.cancel_requested_at|finished_at}, {jobs_archive.attempt|1}, metadata,
             id, true
      FROM {schema}.jobs_archive WHERE {>terminal} AND finished_at >= $1 AND finished_at < $2
        AND {jobs_archive.step_key?step_key IS DISTINCT FROM '__flow__'|true}
      UNION ALL
      SELECT queue, actor, {jobs.fairness_key|NULL}, status, NULL, created_at, scheduled_at, NULL, NULL, NULL,
             {jobs.attempt|0} + 1, metadata, id, false
      FROM {schema}.jobs
      WHERE status IN ('pending', 'scheduled') AND isfinite($5::timestamptz) AND {jobs.deps_pending|0} = 0
        AND (status = 'pending' AND scheduled_at <= $5 OR error_class IS NOT NULL AND scheduled_at > $5)
        AND NOT (pg_column_size(metadata) > 10 AND metadata ? 'hold')
      UNION ALL
      SELECT queue, actor, {jobs.fairness_key|NULL}, status, NULL, created_at, scheduled_at, started_at, NULL, NULL,
             {jobs.attempt|1}, metadata, id, false
      FROM {schema}.jobs WHERE status = 'running' AND isfinite($5) AND started_at <= $5) AS job,
     LATERAL (SELECT {>is_retried}) AS tries (is_retried)
WHERE queue = ANY ($3::text[]) OR actor = ANY ($4::text[])
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
