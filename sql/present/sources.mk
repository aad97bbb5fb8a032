statements += \
	sql/present/actors.sql \
	sql/present/full_buckets.sql \
	sql/present/leader.sql \
	sql/present/older_job.sql \
	sql/present/queue_caps.sql \
	sql/present/running.sql \
	sql/present/schedules.sql \
	sql/present/stuck_retries.sql \
	sql/present/undated_fires.sql \
	sql/present/workers.sql
