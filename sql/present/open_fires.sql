-- For each actor with a schedule: whether it has too many unfinished jobs to look through, and those
-- that TaskQ 0.2.2 may have fired, on time or late. $1 is a row limit.
SELECT name::text, open.*
FROM (SELECT DISTINCT actor AS name FROM {schema}.cron_schedules WHERE last_fired_at IS NOT NULL) AS scheduled,
     LATERAL (SELECT count(*) > 10000,
                     string_agg(timestamptz_send(created_at) || int8send({>fire_key})
                                || boolsend(status = 'running'), '')
                         FILTER (WHERE {>is_plain_job} AND (was_due OR {>may_be_fire}))
              FROM (SELECT actor, status, created_at, metadata, {jobs.tags|NULL}::text[] AS tags,
                           {jobs.identity_key|NULL}::text AS identity_key, true AS was_due
                    FROM {schema}.jobs WHERE actor = name AND status = 'running'
                    UNION ALL
                    SELECT actor, status, created_at, metadata, {jobs.tags|NULL}, {jobs.identity_key|NULL},
                           status = 'pending' OR {jobs.attempt|0} > 0
                    FROM {schema}.jobs WHERE actor = name AND status IN ('pending', 'scheduled')
                    LIMIT 10001) AS job) AS open
LIMIT $1
