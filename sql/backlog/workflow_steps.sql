-- Part of waiting.sql, which reads it only for the actors that have waiting steps.
-- The open steps, by run. One that is held, or is no join, can still end and so release a join.
steps AS MATERIALIZED (
    SELECT queue::text, actor::text, metadata->>'flow_id' AS run, step_key, metadata->>'blocking_reason' AS reason,
           status <> 'running' AND {jobs.deps_pending|0} > 0 AS is_join,
           status = 'pending' AND scheduled_at <= $1 AND {jobs.deps_pending|0} = 0 AND NOT metadata ? 'hold' AS is_due,
           CASE WHEN NOT metadata ? 'flow_id' THEN date_trunc('second', created_at) END AS unnamed_at,
           count(*) AS jobs, min(id::text) AS id, min(scheduled_at) AS scheduled_at, min(created_at) AS created_at
    FROM (SELECT id, queue, actor, status, step_key, metadata, created_at, scheduled_at, {jobs.deps_pending|0} AS deps_pending
          FROM {schema}.jobs
          WHERE status IN ('pending', 'scheduled') AND actor = ANY (ARRAY(SELECT DISTINCT actor FROM groups WHERE is_step))
          UNION ALL
          SELECT id, queue, actor, status, step_key, metadata, created_at, scheduled_at, 0
          FROM {schema}.jobs WHERE status = 'running') AS job
    WHERE step_key <> '__flow__' AND EXISTS (SELECT FROM groups WHERE is_step)
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
),
running AS MATERIALIZED (
    SELECT step_key = '__flow__' AS is_root, coalesce(metadata->>'flow_id', id::text) AS run, created_at
    FROM {schema}.jobs WHERE status = 'running'
),
-- A join that names no run may belong to any step that is as old, or to a running job of its own age.
orphans AS (
    SELECT * FROM steps
    WHERE is_join AND coalesce(reason, 'join') NOT IN ('flow_dead', 'backpressure')
      AND CASE WHEN run IS NULL THEN
              created_at + '1 minute' < (SELECT coalesce(min(created_at), 'infinity') FROM steps WHERE NOT is_join AND run IS NULL)
              AND date_trunc('minute', created_at) NOT IN (
                  SELECT date_trunc('minute', created_at) + near * interval '1 minute'
                  FROM running, generate_series(-1, 1) AS near WHERE is_root IS NOT TRUE)
          ELSE run NOT IN (SELECT run FROM steps WHERE NOT is_join AND run IS NOT NULL)
              AND (coalesce(reason, 'join') = 'join' OR run IN (SELECT run FROM running WHERE is_root)) END
),
-- Each costs a search of the index on metadata, so only an actor's $5 oldest runs of either kind are followed.
runs AS MATERIALIZED (
    SELECT run.*, others.*
    FROM (SELECT queue, actor, run, is_join, array_agg(step_key) AS step_keys, sum(jobs)::int8 AS jobs, min(id) AS id,
                 min(scheduled_at) AS scheduled_at, min(created_at) AS created_at,
                 row_number() OVER (PARTITION BY queue, actor, is_join ORDER BY min(created_at)) AS place
          FROM (SELECT * FROM steps WHERE is_due UNION ALL SELECT * FROM orphans) AS step
          GROUP BY queue, actor, run, is_join, unnamed_at) AS run,
         LATERAL (SELECT max(finished_at) FILTER (WHERE step_key <> ALL (step_keys)) AS last_finished_at,
                         bool_or(step_key = '__flow__' AND status <> 'running') AS has_ended
                  FROM (SELECT step_key, status, finished_at FROM {schema}.jobs
                        WHERE metadata @> jsonb_build_object('flow_id', run)
                        UNION ALL
                        SELECT step_key, status, finished_at FROM {schema}.jobs
                        WHERE id = CASE WHEN run ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' THEN run END::uuid) AS job
                  WHERE run IS NOT NULL) AS others
    WHERE place <= $5::int
),
released AS (
    SELECT queue, actor, min(greatest(scheduled_at, last_finished_at)) AS released_at
    FROM runs WHERE NOT is_join GROUP BY 1, 2
)
