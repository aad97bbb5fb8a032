-- $1 is a row limit.
SELECT id, queue::text, actor::text, locked_by_worker, scheduled_at, started_at, last_heartbeat_at,
       lock_expires_at, cancel_phase <> 0, {>fire_schedule}, created_at,
       {jobs.cancel_requested_at|NULL::timestamptz}, {jobs.assignment_routed|false},
       {jobs.step_key?step_key = '__flow__'|false}, {jobs.step_key?step_key <> '__flow__'|false},
       {jobs.priority|0}::int8, {jobs.progress_seq|0}::int8
FROM {schema}.jobs
WHERE status = 'running'
LIMIT $1
