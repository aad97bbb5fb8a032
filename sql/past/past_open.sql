-- Of the jobs that are still pending or running, what they were at $1. An earlier attempt's start says
-- nothing about a pending job, and a job that is still scheduled has not been due since its last.
WITH job AS (
    SELECT id, queue, actor, created_at, scheduled_at, NULL::timestamptz AS started_at,
           {jobs.assignment_routed|false} AS routed,
           {jobs.deps_pending|0} > 0 OR {jobs.deps_pending?metadata ? 'hold'|false} AS blocked
    FROM {schema}.jobs WHERE status = 'pending' AND scheduled_at <= $1::timestamptz
    UNION ALL
    SELECT id, queue, actor, created_at, scheduled_at, started_at, {jobs.assignment_routed|false}, false
    FROM {schema}.jobs WHERE status = 'running' AND started_at IS NOT NULL
)
{>past_groups}
