-- Each bucket's fingerprint and cron fires: all that is needed of the prior window.
WITH {>slice}
SELECT width_bucket(finished_at, $3), count(*), sum(finished_at - $1),
       string_agg({>packed_fire}, '') FILTER (WHERE {>is_fire} AND {>terminal})
FROM (SELECT finished_at, created_at, status, metadata FROM ({>finished_jobs}) AS job LIMIT $4) AS job
GROUP BY 1
