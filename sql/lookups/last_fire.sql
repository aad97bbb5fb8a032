-- The job that schedule $4 fired at about $2, if it has ended. It is sought only until the fleet's
-- 10,000th success after that, and mostly found among the first few.
WITH {>inquiry},
successes AS (
    SELECT * FROM {>ledger_jobs} AS job
    WHERE status = 'succeeded' AND finished_at >= $2 - $3
    ORDER BY finished_at
    LIMIT 10000
)
SELECT {>clue}, 1::int8 FROM successes WHERE {>is_last_fire}
UNION ALL
SELECT {>clue}, 1
FROM (SELECT * FROM {>ledger_jobs} AS job
      WHERE status IN ('failed', 'crashed', 'abandoned') AND finished_at >= $2 - $3
        AND finished_at <= coalesce((SELECT finished_at FROM successes OFFSET 9999), 'infinity')
      LIMIT 10000) AS job
WHERE {>is_last_fire}
LIMIT 1
