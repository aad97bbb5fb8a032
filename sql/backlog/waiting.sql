-- Pending and scheduled jobs, in one pass that feeds every panel. $1 is now, $2 the bounds of the
-- steps that groups part at, $3 those of all cron windows, $4 a row limit.
SELECT {>waiting_group}
FROM {schema}.jobs
WHERE status IN ('pending', 'scheduled')
GROUP BY 1, 2, 3, 4
LIMIT $4
