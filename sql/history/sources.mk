statements += \
	sql/history/archive_end.sql \
	sql/history/archived_attempts.sql \
	sql/history/buckets.sql \
	sql/history/busy_check.sql \
	sql/history/busy_read.sql \
	sql/history/crashed_jobs_read.sql \
	sql/history/ended_attempts.sql \
	sql/history/finished_jobs.sql \
	sql/history/fire_key.sql \
	sql/history/fire_schedule.sql \
	sql/history/fires_read.sql \
	sql/history/in_part.sql \
	sql/history/is_fire.sql \
	sql/history/is_plain_job.sql \
	sql/history/jobs_check.sql \
	sql/history/jobs_read.sql \
	sql/history/may_be_fire.sql \
	sql/history/may_be_interrupted.sql \
	sql/history/open_jobs.sql \
	sql/history/packed_attempts.sql \
	sql/history/packed_fire.sql \
	sql/history/packed_jobs.sql \
	sql/history/packed_times.sql \
	sql/history/recent_check.sql \
	sql/history/recent_read.sql \
	sql/history/slice.sql \
	sql/history/terminal.sql
