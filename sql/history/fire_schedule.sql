-- Part of other statements: the schedule that fired a job, as schedules.sql hashes it, or null.
hashtextextended(metadata->>'cron_schedule_id', 0)
