-- The job with an id from $1 to $2, and a second if that is not enough to tell. An archive in chunks
-- has no index on its old ones, so it is first asked only for finishes from $3 to $4.
WITH live AS MATERIALIZED (
    SELECT {>job_columns}, {>job_details}, false AS archived FROM {schema}.jobs
    WHERE id BETWEEN $1::uuid AND $2::uuid LIMIT 2
)
SELECT {>job_outputs}, last_heartbeat_at, lock_expires_at, schedule_to_close, date_part('epoch', start_to_close),
       cancel_phase, cancel_requested_at, identity_key, trace_id, progress_seq,
       snooze_count, rate_limit_blocked_count, deps_pending, step_key
FROM (SELECT * FROM live
      UNION ALL
      SELECT {>job_columns}, {>job_details}, true FROM {schema}.jobs_archive
      WHERE id BETWEEN $1 AND $2 AND ($1 <> $2 OR NOT EXISTS (SELECT FROM live))
        AND ($3::timestamptz = '-infinity' OR finished_at BETWEEN $3 AND $4::timestamptz)
      LIMIT 2) AS job
