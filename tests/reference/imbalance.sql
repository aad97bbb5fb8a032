SELECT queue, coalesce(depth, 0) AS depth, oldest_due_at,
       date_part('epoch', now - oldest_due_at) AS oldest_due_age_s,
       coalesce(scheduled_depth, 0) AS scheduled_depth, wave_min_scheduled_at, wave_max_scheduled_at,
       coalesce(live_workers, 0) AS live_workers, actor_capacity,
       coalesce(actor_capacity * live_workers, 0) AS effective_capacity,
       coalesce(depth, 0)::float8 / nullif(actor_capacity * live_workers, 0) AS utilization
FROM due FULL JOIN armed USING (queue) FULL JOIN served USING (queue)
FULL JOIN (SELECT queue, sum(max_concurrent) AS actor_capacity
           FROM actor_config WHERE max_concurrent IS NOT NULL GROUP BY queue) AS caps USING (queue),
     instants
