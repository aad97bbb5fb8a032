SELECT actor, queue, backlog, running, max_concurrent,
       CASE WHEN max_concurrent > 0 THEN running::float8 / max_concurrent END AS saturation,
       backlog - greatest(coalesce(max_concurrent, 0) - running, 0) AS unservable_backlog
FROM actor_config AS config,
     LATERAL (SELECT count(*) AS backlog FROM jobs
              WHERE actor = config.actor AND status IN ('pending', 'scheduled')) AS waiting,
     LATERAL (SELECT count(*) AS running FROM jobs
              WHERE actor = config.actor AND status = 'running') AS working
