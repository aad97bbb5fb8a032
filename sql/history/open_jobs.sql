-- For the timeline: the jobs that are due or running at $1, by the steps between the bounds $2 in
-- which they became due and started, and the longest earlier wait of those that were retried. The one
-- pass over the open jobs also finds those. $3 is a row limit.
WITH open AS MATERIALIZED (
    SELECT queue::text, actor::text, min(scheduled_at) AS due_at, min(started_at) AS started_at, count(*),
           max(scheduled_at) AS last_due_at, is_charted, array_agg(id) FILTER (WHERE is_retried) AS retried
    FROM (SELECT id, queue, actor, scheduled_at, NULL::timestamptz AS started_at,
                 status = 'pending' AND scheduled_at <= $1::timestamptz AND {jobs.deps_pending|0} = 0
                     AND NOT (pg_column_size(metadata) > 10 AND metadata ? 'hold') AS is_charted,
                 {job_attempts.due_at?{jobs.attempt|0} > 0|false} AS is_retried
          FROM {schema}.jobs WHERE status IN ('pending', 'scheduled')
          UNION ALL
          SELECT id, queue, actor, scheduled_at, started_at, scheduled_at <= $1 AND started_at IS NOT NULL,
                 {job_attempts.due_at?{jobs.attempt|0} > 1|false}
          FROM {schema}.jobs WHERE status = 'running') AS job
    GROUP BY 1, 2, is_charted, width_bucket(scheduled_at, $2::timestamptz[]), width_bucket(started_at, $2)
)
SELECT queue, actor, due_at, started_at, count, last_due_at, false FROM open WHERE is_charted
UNION ALL
SELECT queue, actor, min(wait.due_at), min(wait.started_at), count(*), max(wait.due_at), true
FROM open, unnest(retried) AS retried_id,
     LATERAL (SELECT id AS job_id, false AS archived, created_at, scheduled_at
              FROM {schema}.jobs WHERE id = retried_id OFFSET 0) AS job,
     LATERAL ({>longest_earlier_wait}) AS wait
GROUP BY 1, 2, width_bucket(wait.due_at, $2), width_bucket(wait.started_at, $2)
LIMIT $3
