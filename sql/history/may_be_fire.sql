-- Part of other statements: whether TaskQ 0.2.2 may have fired this job. Unless a schedule has a field
-- for seconds, it fires as a minute starts, which leaves out most other jobs of a busy actor.
CASE WHEN date_part('second', created_at) < 3 THEN actor IN (SELECT actor FROM {schema}.cron_schedules)
     ELSE actor IN (SELECT actor FROM {schema}.cron_schedules WHERE cron_expr ~ '(\S+\s+){5}\S') END
AND {>is_plain_job}
