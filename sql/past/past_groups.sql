-- Part of other statements: those of "job" that were running at $1, one by one, and those that were
-- due then, in groups that part at the instants $2. $3 is a row limit.
SELECT queue::text, actor::text, CASE WHEN was_running THEN id END, count(*),
       min(scheduled_at), max(scheduled_at), min(created_at), min(started_at), routed,
       min(cancel_requested_at) FILTER (WHERE cancel_requested_at <= $1), min(lock_expires_at),
       -- Only its last progress is known, so it is taken to have risen evenly.
       max(progress * extract(epoch FROM $1 - started_at) / nullif(extract(epoch FROM finished_at - started_at), 0))
           FILTER (WHERE was_running AND progress > 0 AND isfinite(started_at) AND isfinite(finished_at))::int8
FROM (SELECT *, coalesce(started_at <= $1::timestamptz, false) AS was_running FROM job
      WHERE started_at <= $1 OR (scheduled_at <= $1 AND created_at <= $1)) AS job
GROUP BY 1, 2, 3, routed, width_bucket(scheduled_at, $2::timestamptz[])
LIMIT $3
