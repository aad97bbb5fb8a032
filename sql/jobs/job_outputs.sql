-- Part of other statements: job_columns.sql as ledger/job_row.c reads it.
job.id, queue::text, actor::text, status::text, archived, attempt::int8, max_attempts::int8, priority::int8,
created_at, scheduled_at, job.started_at, finished_at, error_class::text, locked_by_worker,
(SELECT hostname || ':' || pid FROM {schema}.workers w WHERE w.id = locked_by_worker),
tags, fairness_key, job.metadata->>'awaiting', job.metadata->>'cron_schedule_id'
