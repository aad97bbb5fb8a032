statements += \
	sql/past/incident_jobs.sql \
	sql/past/past_attempts.sql \
	sql/past/past_finished.sql \
	sql/past/past_groups.sql \
	sql/past/past_open.sql \
	sql/past/past_start.sql \
	sql/past/past_tries.sql
