-- Part of other statements. Most metadata is empty, and its size says so without unpacking it.
(pg_column_size(metadata) > 20 AND metadata ? 'cron_schedule_id'
 {release.old?{cron_schedules.cron_expr?OR {>may_be_fire}|}|})
