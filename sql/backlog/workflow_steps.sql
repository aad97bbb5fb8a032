-- Part of waiting.sql. It costs nothing without waiting steps, and at most one more pass over their
-- actors' jobs. To follow a run is a search of the index on metadata, so only $5 of each kind are.
--
-- When the first of each actor's due steps was released: as the last other step of its run ended.
released AS MATERIALIZED (
    SELECT queue, actor, min(greatest(scheduled_at, last_finished_at)) AS released_at
    FROM (SELECT DISTINCT queue, actor FROM groups WHERE is_step AND traits & 6 = 2 AND get_byte(unusual, 1) = 0) AS due,
         LATERAL (SELECT run, array_agg(step_key) AS step_keys, min(scheduled_at) AS scheduled_at
                  FROM (SELECT metadata->>'flow_id' AS run, step_key, scheduled_at FROM {schema}.jobs
                        WHERE status = 'pending' AND queue = due.queue AND actor = due.actor AND scheduled_at <= $1
                          AND step_key IS NOT NULL AND {jobs.deps_pending|0} = 0 AND NOT metadata ? 'hold'
                        ORDER BY {jobs.priority?priority DESC,|} scheduled_at LIMIT $5::int) AS step
                  GROUP BY run) AS head,
         LATERAL (SELECT max(finished_at) FILTER (WHERE step_key <> ALL (step_keys)) AS last_finished_at
                  FROM {schema}.jobs WHERE run IS NOT NULL AND metadata @> jsonb_build_object('flow_id', run)) AS others
    GROUP BY 1, 2
),
-- The open steps by run. Joins that name no run go by their actor and the second of their creation.
runs AS MATERIALIZED (
    SELECT run, count(*) FILTER (WHERE is_join) AS joins, min(id::text COLLATE "C") FILTER (WHERE is_join) AS join_id,
           min(created_at) FILTER (WHERE is_join) AS created_at,
           min(created_at) FILTER (WHERE NOT is_join AND NOT is_root) AS oldest_step_at,
           bool_or(is_root) AS has_root,
           bool_or(is_join AND reason IN ('flow_dead', 'backpressure')) AS is_excused,
           bool_or(is_join AND reason <> 'join') AS may_have_ended
    FROM (SELECT id, actor, created_at, metadata->>'flow_id' AS run, metadata->>'blocking_reason' AS reason,
                 {jobs.deps_pending|0} > 0 AS is_join, false AS is_root
          FROM {schema}.jobs
          WHERE status IN ('pending', 'scheduled') AND step_key IS NOT NULL
            AND actor = ANY (ARRAY(SELECT DISTINCT actor FROM groups WHERE is_step))
          UNION ALL
          SELECT id, actor, created_at, coalesce(metadata->>'flow_id', CASE step_key WHEN '__flow__' THEN id::text END),
                 NULL, false, step_key = '__flow__'
          FROM {schema}.jobs WHERE status = 'running' AND step_key IS NOT NULL) AS step
    WHERE EXISTS (SELECT FROM groups WHERE is_step AND get_byte(unusual, 1) = 1)
    GROUP BY run, CASE WHEN run IS NULL AND is_join THEN actor || ' ' || floor(date_part('epoch', created_at)) END
),
-- A join that names no run may belong to any such step that is as old, or to a running job of its own age.
stalled AS (
    SELECT job.queue::text, job.actor::text, job.id, joins, run.created_at, last_finished_at
    FROM (SELECT * FROM runs
          WHERE joins > 0 AND oldest_step_at IS NULL AND is_excused IS NOT TRUE
            AND CASE WHEN run IS NOT NULL THEN has_root OR may_have_ended IS NOT TRUE
                ELSE created_at + '1 minute' < (SELECT coalesce(min(oldest_step_at), 'infinity') FROM runs WHERE run IS NULL)
                    AND date_trunc('minute', created_at) NOT IN (
                        SELECT date_trunc('minute', created_at) + near * interval '1 minute'
                        FROM {schema}.jobs, unnest('{-1,0,1}'::int[]) AS near
                        WHERE status = 'running' AND step_key IS DISTINCT FROM '__flow__') END
          ORDER BY has_root DESC, created_at LIMIT $5) AS run,
         LATERAL (SELECT id, queue, actor FROM {schema}.jobs WHERE id = join_id::uuid OFFSET 0) AS job,
         LATERAL (SELECT max(finished_at) AS last_finished_at,
                         bool_or(step_key = '__flow__' AND status <> 'running') AS has_ended
                  FROM (SELECT step_key, status, finished_at FROM {schema}.jobs
                        WHERE metadata @> jsonb_build_object('flow_id', run)
                        UNION ALL
                        SELECT step_key, status, finished_at FROM {schema}.jobs
                        WHERE id = CASE WHEN run ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' THEN run END::uuid) AS step
                  WHERE run IS NOT NULL) AS others
    WHERE has_ended IS NOT TRUE
)
