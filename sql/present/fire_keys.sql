-- For each schedule of TaskQ 0.2.2: the key of its jobs, and its zone's offset
-- from UTC now and two of the widest windows ago. $1 is a row limit.
SELECT id, {>fire_key},
       (now() AT TIME ZONE timezone) - (now() AT TIME ZONE 'UTC'),
       (earlier AT TIME ZONE timezone) - (earlier AT TIME ZONE 'UTC')
FROM (SELECT id, actor, timezone, {cron_schedules.identity_key|NULL}::text AS identity_key,
             now() - interval '14 days' AS earlier
      FROM {schema}.cron_schedules) AS schedule
LIMIT $1
