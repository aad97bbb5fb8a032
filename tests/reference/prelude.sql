-- The row sets in plain SQL, written apart from the program's own statements. Each of the other
-- files is one of them. The psql variables are "now", "span" and "liveness"; the search path names
-- the schema.
SET timezone = 'UTC';
CREATE TEMPORARY VIEW instants AS
SELECT :'now'::timestamptz AS now, :'now'::timestamptz - :'span'::interval AS start,
       :'now'::timestamptz - 2 * :'span'::interval AS prior_start,
       :'now'::timestamptz - :liveness * interval '1 second' AS live_after;

CREATE TEMPORARY VIEW all_jobs AS
SELECT queue, actor, status, created_at, scheduled_at, started_at, finished_at, metadata, snooze_count,
       rate_limit_blocked_count
FROM jobs
UNION ALL
SELECT queue, actor, status, created_at, scheduled_at, started_at, finished_at, metadata, snooze_count,
       rate_limit_blocked_count
FROM jobs_archive;

CREATE TEMPORARY VIEW finished AS
SELECT queue, actor, started_at, date_part('epoch', started_at - scheduled_at) AS wait_s,
       CASE WHEN snooze_count = 0 AND rate_limit_blocked_count = 0 THEN 'clean' ELSE 'deferred' END AS segment
FROM all_jobs, instants
WHERE status IN ('succeeded', 'failed', 'cancelled', 'crashed', 'abandoned') AND finished_at >= start;

CREATE TEMPORARY VIEW due AS
SELECT queue, count(*) AS depth, min(scheduled_at) AS oldest_due_at
FROM jobs, instants WHERE status = 'pending' AND scheduled_at <= now GROUP BY queue;

CREATE TEMPORARY VIEW armed AS
SELECT queue, count(*) AS scheduled_depth, min(scheduled_at) AS wave_min_scheduled_at,
       max(scheduled_at) AS wave_max_scheduled_at
FROM jobs WHERE status = 'scheduled' GROUP BY queue;

CREATE TEMPORARY VIEW served AS
SELECT queue, count(*) AS live_workers
FROM workers, unnest(queues) AS queue, instants WHERE last_seen_at > live_after GROUP BY queue;

CREATE TEMPORARY VIEW done AS SELECT queue, count(*) AS terminalisations FROM finished GROUP BY queue;
