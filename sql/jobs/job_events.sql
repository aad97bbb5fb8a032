-- The last $2 events of job $1. Only TaskQ's own words are taken from the detail: a request to
-- cancel has a reason too, but that is whatever its caller wrote.
SELECT occurred_at, kind::text, detail->>'from_state', detail->>'to_state',
       CASE WHEN kind = 'state_change' THEN left(detail->>'reason', 200) END,
       detail->>'error_class', worker_id,
       (SELECT hostname || ':' || pid FROM {schema}.workers w
        WHERE w.id = CASE WHEN worker_id ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' THEN worker_id END::uuid)
FROM (SELECT {job_events.occurred_at}, {job_events.kind}, {job_events.detail}, detail->>'worker_id' AS worker_id
      FROM {schema}.job_events WHERE {job_events.job_id} = $1::uuid
      ORDER BY occurred_at DESC LIMIT $2) AS event
ORDER BY occurred_at
