SELECT actor, queue, segment, count(*),
       percentile_cont(0.5) WITHIN GROUP (ORDER BY wait_s) AS p50_wait_s,
       percentile_cont(0.95) WITHIN GROUP (ORDER BY wait_s) AS p95_wait_s, max(wait_s) AS max_wait_s
FROM finished WHERE started_at IS NOT NULL GROUP BY actor, queue, segment
