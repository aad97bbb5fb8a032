-- Pending and scheduled jobs, in one pass that feeds every panel. $1 is now, $2 the start of the
-- last few minutes, $3 the bounds of all cron windows, $4 a row limit. This is most of a warm
-- refresh, so what tells groups apart is folded into as few keys as possible.
SELECT queue::text, actor::text,
       -- read_present.c names these classes
       CASE WHEN status <> 'pending' THEN CASE WHEN scheduled_at <= $1::timestamptz THEN 0 ELSE 1 END
            WHEN scheduled_at <= $2::timestamptz
                THEN CASE WHEN {jobs.assignment_routed|false} THEN 2 ELSE 3 END
            WHEN scheduled_at <= $1 THEN CASE WHEN {jobs.assignment_routed|false} THEN 4 ELSE 5 END
            ELSE 6 END,
       CASE WHEN {>is_fire}
            THEN int8send({>fire_schedule}) || int4send(width_bucket(created_at, $3::timestamptz[]))
       END,
       count(*), min(scheduled_at), max(scheduled_at), min(created_at)
FROM {schema}.jobs
WHERE status IN ('pending', 'scheduled')
GROUP BY 1, 2, 3, 4
LIMIT $4
