-- $1 is a row limit.
SELECT worker_id, last_seen_at FROM {schema}.maintenance_leader LIMIT $1
