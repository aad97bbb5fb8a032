-- Part of other statements: the tables that we read.
'jobs', 'jobs_archive', 'job_attempts', 'job_attempts_archive', 'job_events', 'reservation_slots',
'workers', 'actor_config', 'queues', 'cron_schedules', 'maintenance_leader'
