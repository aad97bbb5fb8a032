SELECT *, CASE WHEN observed_ms > 0 THEN busy_ms / observed_ms END AS busy_ratio
FROM (SELECT id AS worker_id, hostname, pid, queues, started_at, last_seen_at, coalesce(busy_ms, 0) AS busy_ms,
             date_part('epoch', now - greatest(started_at, start)) * 1000 AS observed_ms
      FROM instants, workers
      LEFT JOIN (SELECT worker_id AS id, sum(duration_ms) AS busy_ms
                 FROM (SELECT worker_id, started_at, duration_ms FROM job_attempts
                       UNION ALL
                       SELECT worker_id, started_at, duration_ms FROM job_attempts_archive) AS attempt,
                      instants
                 WHERE started_at >= start GROUP BY worker_id) AS busy USING (id)) AS inputs
