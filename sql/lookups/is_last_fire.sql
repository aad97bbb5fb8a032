-- Part of last_fire.sql. Where jobs carry no stamp, a fire is its actor's job of that moment.
actor = $1 AND created_at >= $2 - $3
AND {jobs.snooze_count?metadata->>'cron_schedule_id' = $4|created_at <= $2 + $3}
