SELECT *, live_workers > 0 AND depth = 0 AND terminalisations < live_workers AS overprovisioned
FROM (SELECT queue, coalesce(live_workers, 0) AS live_workers, coalesce(depth, 0) AS depth,
             coalesce(terminalisations, 0) AS terminalisations
      FROM due FULL JOIN done USING (queue) FULL JOIN served USING (queue)) AS inputs
