-- Where waiting job $1 stands at $2: a row for its own actor, then one for each other actor with jobs that a
-- worker could claim from the same queue. An actor's jobs go by priority, due time and id. In a round-robin
-- queue each tenant's first job goes before any tenant's second.
WITH me AS MATERIALIZED (
    SELECT id, job.actor, {jobs.priority} AS priority, scheduled_at, {jobs.identity_key|NULL::text} AS identity_key,
           coalesce({jobs.fairness_key|NULL::text}, '') AS tenant, claim.queue,
           metadata ? 'hold' AS is_on_hold, left(metadata->>'blocking_reason', 40) AS blocking_reason,
           {queues.mode?(SELECT mode = 'round_robin' FROM {schema}.queues WHERE name = claim.queue)|NULL} IS TRUE AS rotates
    FROM {schema}.jobs AS job,
         LATERAL (SELECT coalesce((SELECT queue FROM {schema}.actor_config AS config
                                   WHERE config.actor = job.actor AND {jobs.assignment_routed|false}), job.queue) AS queue) AS claim
    WHERE id = $1::uuid
),
due AS MATERIALIZED (
    SELECT job.actor, CASE WHEN rotates AND job.actor = me.actor THEN job.tenant ELSE me.tenant END AS tenant,
           count(*) AS jobs,
           count(*) FILTER (WHERE goes_first) AS earlier,
           count(*) FILTER (WHERE job.scheduled_at > me.scheduled_at) AS newer,
           count(*) FILTER (WHERE job.scheduled_at > me.scheduled_at AND goes_first) AS overtaking,
           count(*) FILTER (WHERE job.identity_key = me.identity_key AND goes_first) AS same_identity
    FROM me,
         LATERAL (SELECT actor, scheduled_at, {jobs.identity_key|NULL::text} AS identity_key,
                         coalesce({jobs.fairness_key|NULL::text}, '') AS tenant,
                         (-priority::int, scheduled_at, id) < (-me.priority::int, me.scheduled_at, me.id) AS goes_first
                  FROM {schema}.jobs
                  WHERE status = 'pending' AND scheduled_at <= $2::timestamptz AND id <> me.id
                    AND {jobs.deps_pending|0} = 0 AND NOT metadata ? 'hold'
                    AND coalesce({jobs.schedule_to_close|NULL} > $2, true)
                    AND CASE WHEN {jobs.assignment_routed|false}
                             THEN actor = ANY (ARRAY(SELECT actor FROM {schema}.actor_config WHERE queue = (SELECT queue FROM me)))
                             ELSE queue = me.queue END) AS job
    GROUP BY 1, 2
),
turn AS (SELECT coalesce(sum(earlier), 0) AS number FROM due JOIN me USING (actor, tenant))
SELECT me.actor::text, coalesce(sum(jobs), 0)::int8,
       coalesce(sum(CASE WHEN due.tenant = me.tenant THEN earlier
                         ELSE least(jobs, number + (earlier > number)::int) END), 0)::int8,
       coalesce(sum(newer), 0)::int8,
       coalesce(sum(CASE WHEN due.tenant = me.tenant THEN overtaking WHEN jobs <= number THEN newer END), 0)::int8,
       coalesce(sum(same_identity), 0)::int8, me.queue::text, is_on_hold, blocking_reason,
       {jobs.identity_key?(SELECT id FROM {schema}.jobs
                           WHERE status = 'running' AND actor = me.actor AND identity_key = me.identity_key LIMIT 1)|NULL}::uuid
FROM me CROSS JOIN turn LEFT JOIN due ON due.actor = me.actor
GROUP BY me.actor, me.queue, me.identity_key, is_on_hold, blocking_reason
UNION ALL
SELECT due.actor::text, jobs, earlier, NULL, NULL, NULL, NULL, NULL, NULL, NULL FROM due JOIN me ON due.actor <> me.actor
