-- Part of other statements: an earlier "try" at "job", as a job for past_groups.sql.
SELECT job_id, queue, actor, created_at, try.due_at, try.started_at, try.finished_at, routed, 0, NULL, NULL
