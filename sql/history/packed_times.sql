-- Part of jobs_read.sql: when a job finished, was due and started.
timestamptz_send(finished_at) || timestamptz_send(coalesce(scheduled_at, '-infinity'))
|| timestamptz_send(coalesce(started_at, '-infinity'))
