-- Part of other statements: the slice's finished jobs. The archive's index does not know the
-- status, so its rows are all taken, and the reader drops any that is not terminal. Conditions
-- inside the arms would cost a plan node each.
SELECT *
FROM (SELECT id AS job_id, queue, actor, status, created_at, scheduled_at, started_at, finished_at, error_class,
             metadata, {jobs.attempt|1} AS attempt, false AS archived, {jobs.progress_seq|0} AS progress,
             {jobs.cancel_requested_at|finished_at} AS cancel_requested_at,
             {jobs.step_key?step_key = '__flow__'|false} AS is_root,
             {jobs.identity_key|NULL}::text AS identity_key, {jobs.tags|NULL}::text[] AS tags,
             {jobs.snooze_count|0} <> 0 OR {jobs.rate_limit_blocked_count|0} <> 0 AS deferred
      FROM {schema}.jobs
      UNION ALL
      SELECT id, queue, actor, status, created_at, scheduled_at, started_at, finished_at, error_class,
             metadata, {jobs_archive.attempt|1}, true, {jobs_archive.progress_seq|0},
             {jobs_archive.cancel_requested_at|finished_at},
             {jobs_archive.step_key?step_key = '__flow__'|false},
             {jobs_archive.identity_key|NULL}::text, {jobs_archive.tags|NULL}::text[],
             {jobs_archive.snooze_count|0} <> 0 OR {jobs_archive.rate_limit_blocked_count|0} <> 0
      FROM {schema}.jobs_archive) AS job
WHERE CASE WHEN archived THEN $9 ELSE {>terminal} END AND finished_at BETWEEN $1 AND $2 AND {>in_part}
