-- Part of other statements. Each queue and priority that has pending jobs, with the time of its
-- oldest, found by skipping through the dispatch index.
lanes (lane_queue, lane_priority, lane_oldest) AS (
    (SELECT queue, {jobs.priority}, scheduled_at FROM {schema}.jobs WHERE status = 'pending'
     ORDER BY queue, priority DESC, scheduled_at LIMIT 1)
    UNION ALL
    SELECT next.* FROM lanes, LATERAL (
        (SELECT queue, priority, scheduled_at FROM {schema}.jobs
         WHERE status = 'pending' AND queue = lane_queue AND priority < lane_priority
         ORDER BY queue, priority DESC, scheduled_at LIMIT 1)
        UNION ALL
        (SELECT queue, priority, scheduled_at FROM {schema}.jobs
         WHERE status = 'pending' AND queue > lane_queue
         ORDER BY queue, priority DESC, scheduled_at LIMIT 1)
        LIMIT 1) AS next
)
