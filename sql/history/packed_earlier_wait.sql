-- Part of other statements: when the longest earlier wait of "job" began and ended. With none,
-- the two are the same.
coalesce((SELECT timestamptz_send(due_at) || timestamptz_send(started_at) FROM ({>longest_earlier_wait}) AS wait),
         timestamptz_send(job.created_at) || timestamptz_send(job.created_at))
