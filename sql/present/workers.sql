-- $1 is a row limit.
SELECT id, uuid_hash_extended(id, 0), hostname::text, pid::int8, worker_label::text, queues::text[],
       started_at, last_seen_at, metadata->>'max_concurrency', {workers.xmin?age(xmin)|NULL}::int8,
       metadata->>'workflow_execution' = 'true',
       metadata->>'workflow_execution' = 'false' OR NOT metadata ?| '{workflow_execution,max_concurrency}',
       metadata->>'notify_enabled' = 'false'
FROM {schema}.workers
LIMIT $1
