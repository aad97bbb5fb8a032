-- Part of other statements: the jobs that wait for a retry, or are running one.
SELECT id AS job_id, false AS archived, queue, actor, created_at, scheduled_at, started_at,
       {jobs.assignment_routed|false} AS routed
FROM {schema}.jobs WHERE status IN ('pending', 'scheduled') AND {jobs.attempt|0} > 0
UNION ALL
SELECT id, false, queue, actor, created_at, scheduled_at, started_at, {jobs.assignment_routed|false}
FROM {schema}.jobs WHERE status = 'running' AND {jobs.attempt|0} > 1
