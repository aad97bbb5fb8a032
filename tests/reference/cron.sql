SELECT *, fires_window > cleared_window AND fires_prior > cleared_prior AS runaway_trending
FROM (SELECT id AS schedule_id, actor, cron_expr, timezone, dst_strategy, enabled,
             count(*) FILTER (WHERE is_current) AS fires_window,
             count(*) FILTER (WHERE is_current AND cleared) AS cleared_window,
             count(*) FILTER (WHERE is_prior) AS fires_prior,
             count(*) FILTER (WHERE is_prior AND cleared) AS cleared_prior,
             count(*) FILTER (WHERE NOT cleared) AS outstanding
      FROM cron_schedules
      LEFT JOIN (SELECT metadata->>'cron_schedule_id' AS stamp,
                        created_at >= start AND created_at < now AS is_current,
                        created_at >= prior_start AND created_at < start AS is_prior,
                        status NOT IN ('pending', 'scheduled', 'running') AS cleared
                 FROM all_jobs, instants WHERE metadata ? 'cron_schedule_id') AS fire ON stamp = id::text
      GROUP BY id) AS counts
