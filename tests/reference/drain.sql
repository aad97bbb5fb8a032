SELECT queue, coalesce(depth, 0) AS depth, coalesce(terminalisations, 0) AS terminalisations,
       coalesce(terminalisations, 0) / date_part('epoch', now - start) AS completions_per_second,
       terminalisations IS NOT NULL AS has_traffic,
       coalesce(depth, 0) / (terminalisations / date_part('epoch', now - start)) AS eta_seconds,
       coalesce(scheduled_depth, 0) AS scheduled_depth, wave_min_scheduled_at, wave_max_scheduled_at
FROM due FULL JOIN armed USING (queue) FULL JOIN done USING (queue), instants
