-- For the timeline: the jobs that are due or running at $1, by the steps between the bounds $2 in
-- which they became due and started, and the longest earlier wait of those that were retried. $3 is a row limit.
SELECT queue::text, actor::text, min(scheduled_at), NULL::timestamptz, count(*), max(scheduled_at), false
FROM {schema}.jobs
WHERE status = 'pending' AND scheduled_at <= $1::timestamptz AND {jobs.deps_pending|0} = 0
  AND NOT (pg_column_size(metadata) > 10 AND metadata ? 'hold')
GROUP BY 1, 2, width_bucket(scheduled_at, $2::timestamptz[])
UNION ALL
SELECT queue::text, actor::text, min(scheduled_at), min(started_at), count(*), max(scheduled_at), false
FROM {schema}.jobs
WHERE status = 'running' AND scheduled_at <= $1 AND started_at IS NOT NULL
GROUP BY 1, 2, width_bucket(scheduled_at, $2), width_bucket(started_at, $2)
{job_attempts.due_at?
UNION ALL
SELECT queue::text, actor::text, min(due_at), min(wait.started_at), count(*), max(due_at), true
FROM ({>open_retried}) AS job, LATERAL ({>longest_earlier_wait}) AS wait
GROUP BY 1, 2, width_bucket(due_at, $2), width_bucket(wait.started_at, $2)|}
LIMIT $3
