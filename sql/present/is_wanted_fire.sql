-- Part of last_fires.sql. TaskQ 0.2.2 stamps no job, and its leader may still run after a migration.
-- It creates the job in the transaction that sets last_fired_at, so the two times are equal.
-- The first test is a lookup in a hash table, so that the join has few rows whatever its plan.
((job.actor, floor(date_part('epoch', created_at) / 10)) IN (TABLE near)) IS TRUE
AND job.actor = wanted.actor AND created_at BETWEEN at - $5 AND at + $5
AND CASE WHEN metadata ? 'cron_schedule_id' THEN metadata->>'cron_schedule_id' = schedule::text
         ELSE {cron_schedules.identity_key?job.identity_key IS NOT DISTINCT FROM wanted.identity_key|true}
              AND {release.old?true|created_at = at} END
