-- As waiting.sql, but without the jobs that were due by $5, unless their actor is one of $6.
WITH RECURSIVE {>lanes}
SELECT {>waiting_group}
FROM {schema}.jobs
WHERE status IN ('pending', 'scheduled') AND actor = ANY ($6::text[])
GROUP BY 1, 2, 3, 4
UNION ALL
SELECT {>waiting_group}
FROM {schema}.jobs
WHERE status = 'scheduled' AND actor <> ALL ($6)
GROUP BY 1, 2, 3, 4
UNION ALL
SELECT fresh.* FROM lanes, LATERAL (
    SELECT {>waiting_group}
    FROM {schema}.jobs
    WHERE status = 'pending' AND queue = lane_queue AND priority = lane_priority
      AND scheduled_at > $5::timestamptz AND actor <> ALL ($6)
    GROUP BY 1, 2, 3, 4) AS fresh
LIMIT $4
