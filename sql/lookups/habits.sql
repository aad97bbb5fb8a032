-- Which actors succeeded in a sample of the span before $2, and their median run time.
WITH {>inquiry}
SELECT actor::text, count(*),
       extract(epoch FROM percentile_disc(0.5) WITHIN GROUP (ORDER BY finished_at - started_at)
                          FILTER (WHERE isfinite(started_at)))::float8
FROM (SELECT actor, started_at, finished_at FROM {>ledger_jobs} AS job
      WHERE status = 'succeeded' AND finished_at < $2 AND finished_at >= $2 - $3
      ORDER BY finished_at DESC
      LIMIT 2000) AS job
GROUP BY 1
