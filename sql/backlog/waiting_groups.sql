-- Part of waiting.sql. This is most of a warm refresh, so what tells groups apart is folded into as few
-- keys as possible. The last is null for most jobs: those with no metadata, past, identity or workflow.
-- read_backlog.c unpacks them.
SELECT
queue::text, actor::text,
8 * coalesce(width_bucket(scheduled_at, $2::timestamptz[]), -1)
    + CASE WHEN status <> 'pending' THEN 0 WHEN scheduled_at <= $1::timestamptz THEN 2 ELSE 4 END
    + {jobs.assignment_routed|false}::int,
CASE WHEN pg_column_size(metadata) > 8 OR {jobs.attempt|0} > 0 OR {jobs.identity_key|NULL} IS NOT NULL
       OR {jobs.step_key|NULL} IS NOT NULL OR {jobs.deps_pending|0} > 0
       OR {jobs.snooze_count|0} > 0 OR {jobs.rate_limit_blocked_count|0} > 0 THEN
    int2send(CASE
        WHEN {jobs.deps_pending|0} > 0 OR metadata ? 'hold' THEN 1
        WHEN error_class IS NOT NULL AND (status <> 'pending' OR scheduled_at > $1) THEN 2
        WHEN metadata->>'awaiting' LIKE 'reservation:%' THEN 5
        WHEN metadata->>'awaiting' LIKE 'rate\_limit:%'
             OR {jobs.rate_limit_blocked_count|0} > {jobs.snooze_count|0} THEN 4
        WHEN {jobs.snooze_count|0} > 0 OR metadata ? 'snooze_count' THEN 3
        WHEN {jobs.attempt|0} > 0 AND status <> 'pending' THEN 2
        ELSE 0 END::int2)
    || boolsend({jobs.identity_key|NULL} IS NOT NULL)
    || boolsend({jobs.identity_key?identity_key IS NOT NULL AND (actor, identity_key) IN (
           SELECT actor, identity_key FROM {schema}.jobs
           WHERE status = 'running' AND identity_key IS NOT NULL)|false})
    || int2send(width_bucket(created_at, $2)::int2) || int2send(width_bucket(created_at, $3::timestamptz[])::int2)
    || boolsend({>fire_schedule} IS NOT NULL) || int8send(coalesce({>fire_schedule}, 0))
    || boolsend({jobs.step_key|NULL} IS NOT NULL)
    || textsend(left(coalesce(CASE WHEN status <> 'pending' OR scheduled_at > $1 THEN error_class END,
                              substring(metadata->>'awaiting' FROM ':(.*)'), ''), 200))
END,
count(*), min(scheduled_at), max(scheduled_at), min(created_at),
max(created_at), max({jobs.priority|0})::int8,
-- On TaskQ 0.2.2 a snooze raises the attempt.
max(lpad(greatest({jobs.attempt|0}, {jobs.snooze_count|0})::text, 10, '0') || id::text COLLATE "C")
    FILTER (WHERE {jobs.attempt|0} > 0 OR {jobs.snooze_count|0} > 0),
{jobs.step_key?bool_or(step_key IS NOT NULL)|false}
FROM {schema}.jobs
WHERE status IN ('pending', 'scheduled') AND ($6::timestamptz = 'infinity' OR created_at <= $6)
GROUP BY 1, 2, 3, 4
LIMIT $4
