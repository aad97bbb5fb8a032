-- The job that each schedule $1 fired within $5 of the instant $2, if it can be found. TaskQ's ids
-- start with their time, so it lies in the range of ids from $3 to $4, whatever its age. Schedules
-- that fire together share a range, which is read once.
WITH wanted AS (
    SELECT number, schedule, actor, {cron_schedules.identity_key|NULL}::text AS identity_key, at
    FROM unnest($1::uuid[], $2::timestamptz[]) WITH ORDINALITY AS asked (schedule, at, number)
    JOIN {schema}.cron_schedules ON id = schedule
),
-- The steps of ten seconds in which an actor's fire may lie.
near AS (
    SELECT actor, floor(date_part('epoch', at + side * $5::interval) / 10) AS step
    FROM wanted, (VALUES (-1), (1)) AS sides (side)
),
ledger AS NOT MATERIALIZED (
    SELECT id, actor, status, error_class, created_at, finished_at, metadata, false AS archived,
           {jobs.identity_key|NULL}::text AS identity_key
    FROM {schema}.jobs
    UNION ALL
    SELECT id, actor, status, error_class, created_at, finished_at, metadata, true,
           {jobs_archive.identity_key|NULL}::text
    FROM {schema}.jobs_archive
),
by_id AS (
    SELECT {>last_fire_columns}
    FROM (SELECT low, high, min(at) AS first
          FROM unnest($2, $3::uuid[], $4::uuid[]) AS asked (at, low, high) GROUP BY 1, 2) AS ids,
         LATERAL (SELECT * FROM ledger
                  WHERE id BETWEEN low AND high AND (NOT archived OR finished_at >= first - $5::interval)
                  ORDER BY id LIMIT 50000) AS job
    JOIN wanted ON {>is_wanted_fire}
),
missing AS (
    SELECT * FROM wanted WHERE number NOT IN (SELECT number FROM by_id)
),
-- A leader whose clock is off makes other ids. Its job is then sought where it would matter.
elsewhere AS (
    SELECT job.*
    FROM unnest('{failed,crashed,abandoned}'::{schema}.job_status[]) AS ending,
         LATERAL (SELECT * FROM ledger
                  WHERE NOT archived AND {>terminal} AND status = ending
                    AND finished_at >= (SELECT min(at) - $5 FROM missing)
                  ORDER BY finished_at DESC LIMIT 10000) AS job
    UNION ALL
    SELECT job.*
    FROM (SELECT DISTINCT at FROM missing ORDER BY at DESC LIMIT 10) AS fire,
         LATERAL (SELECT * FROM ledger WHERE archived AND finished_at >= at - $5
                  ORDER BY finished_at LIMIT 1000) AS job
    UNION ALL
    SELECT job.*
    FROM (SELECT DISTINCT actor AS name FROM missing) AS actor,
         LATERAL ((SELECT * FROM ledger WHERE NOT archived AND actor = name AND status = 'running')
                  UNION ALL
                  (SELECT * FROM ledger WHERE NOT archived AND actor = name AND status IN ('pending', 'scheduled')
                   LIMIT 1000)) AS job
),
found AS (
    SELECT * FROM by_id
    UNION
    SELECT {>last_fire_columns} FROM elsewhere AS job JOIN missing AS wanted ON {>is_wanted_fire}
)
-- Of several, only one that bears the stamp or the very instant is surely the fire.
SELECT DISTINCT ON (number) number, id, status::text, finished_at, error_class::text
FROM (SELECT *, count(*) OVER (PARTITION BY number) AS candidates FROM found) AS found
WHERE candidates = 1 OR is_stamped OR distance = 0
ORDER BY number, distance, status = 'succeeded'
