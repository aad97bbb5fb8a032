statements += \
	sql/present/actors.sql \
	sql/present/crashes.sql \
	sql/present/fire_jobs.sql \
	sql/present/fire_keys.sql \
	sql/present/full_buckets.sql \
	sql/present/horizon.sql \
	sql/present/is_wanted_fire.sql \
	sql/present/last_fire_columns.sql \
	sql/present/last_fires.sql \
	sql/present/leader.sql \
	sql/present/older_job.sql \
	sql/present/open_fires.sql \
	sql/present/queue_caps.sql \
	sql/present/running.sql \
	sql/present/schedules.sql \
	sql/present/stuck_retries.sql \
	sql/present/undated_fires.sql \
	sql/present/workers.sql
