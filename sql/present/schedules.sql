-- $1 is a row limit.
SELECT id, hashtextextended(id::text, 0), actor::text, name::text, cron_expr::text, timezone::text,
       dst_strategy::text, enabled, {cron_schedules.disabled_by|NULL}::text, next_fire_at,
       last_fired_at, consecutive_failures::int8
FROM {schema}.cron_schedules
LIMIT $1
