statements += \
	sql/jobs/error_message.sql \
	sql/jobs/job.sql \
	sql/jobs/job_attempts.sql \
	sql/jobs/job_columns.sql \
	sql/jobs/job_details.sql \
	sql/jobs/job_events.sql \
	sql/jobs/job_outputs.sql \
	sql/jobs/job_place.sql \
	sql/jobs/job_search.sql \
	sql/jobs/job_where.sql \
	sql/jobs/job_worker.sql \
	sql/jobs/status_index.sql \
	sql/jobs/walk_chosen.sql \
	sql/jobs/walk_finished.sql \
	sql/jobs/walk_match.sql \
	sql/jobs/walk_open.sql \
	sql/jobs/walk_parameters.sql \
	sql/jobs/walk_pending.sql \
	sql/jobs/walk_ranked.sql \
	sql/jobs/walk_running.sql \
	sql/jobs/walk_scheduled.sql \
	sql/jobs/walk_slice.sql
