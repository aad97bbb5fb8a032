-- Fourteen days of jobs, up to those that wait and run at the start. Each day has a rush, and
-- the present lies in it. Here a time is the seconds from now.
SET search_path = taskq;
SET work_mem = '64MB';
SET jit = off;
\ir lanes.sql
BEGIN;

CREATE FUNCTION pg_temp.at(seconds float8) RETURNS timestamptz STABLE LANGUAGE sql
RETURN now() + seconds * interval '1 second';

CREATE TEMPORARY TABLE arrivals AS
WITH minutes AS MATERIALIZED (
    SELECT -60.0::float8 * age AS start,
           0.008 + exp(-least((((age + 690) % 1440 - 720) / 50.0::float8) ^ 4, 50)) AS load
    FROM generate_series(1, 14 * 1440) AS age
),
counts AS MATERIALIZED (
    SELECT actor, start, jobs
    FROM (SELECT usual.actor, start,
                 floor(CASE WHEN since <= pg_temp.at(start) AND changed.per_minute > 0 THEN changed.per_minute
                            ELSE usual.per_minute END * load + random())::int AS jobs
          FROM minutes, demo.actors AS usual LEFT JOIN demo.changes AS changed USING (actor)
          WHERE usual.per_minute > 0 OFFSET 0) AS drawn
    WHERE jobs > 0
),
due AS (
    SELECT actor, start + 60 * random() AS due, NULL::uuid AS schedule FROM counts, generate_series(1, jobs)
    UNION ALL
    SELECT 'resize_image', -120, NULL FROM generate_series(1, 500) -- a batch that will clear in time
    UNION ALL
    SELECT actor, date_part('epoch', fired_at - now()), id
    FROM demo.schedules JOIN cron_schedules USING (id, actor),
         generate_series(last_fired_at, since, -period) AS fired_at
)
SELECT row_number() OVER (PARTITION BY usual.actor ORDER BY due)::int AS place, actor, queue, due, schedule,
       demo.around(coalesce(changed.run_s, usual.run_s)) AS run,
       -- Each try fails with the same chance, and the third is the last.
       least(floor(ln(1 - random()) / ln(1e-12 + coalesce(changed.failing, usual.failing))), 3)::int AS failures
FROM due JOIN demo.actors AS usual USING (actor)
LEFT JOIN LATERAL (SELECT run_s, failing FROM demo.changes
                   WHERE changes.actor = due.actor AND since <= pg_temp.at(due)) AS changed ON true;

-- The times are those of a job's last try. The tries before it are put 10 s apart.
CREATE TEMPORARY TABLE past AS
WITH pools AS (
    SELECT queue, array_agg(id) AS workers, max(date_part('epoch', started_at - now())) AS up_since,
           sum((metadata->>'max_concurrency')::int)::int AS slots
    FROM workers, unnest(queues) AS queue GROUP BY queue
),
lines AS (
    SELECT actor, array_agg(due ORDER BY place) AS due, array_agg(run ORDER BY place) AS run
    FROM arrivals GROUP BY actor
),
served AS MATERIALIZED (
    SELECT actor, place, start, CASE WHEN start > up_since THEN workers[1 + lane % cardinality(workers)] END AS worker
    FROM lines JOIN demo.actors USING (actor) JOIN pools USING (queue),
         pg_temp.serve(least(cap, slots), due, run)
)
SELECT job_id_at(pg_temp.at(due - 10 * retries)) AS id, actor, queue, schedule, due, start, run, worker, retries,
       CASE WHEN start > 0 THEN 'pending' WHEN start + run > 0 THEN 'running'
            WHEN failures = 3 THEN 'failed' ELSE 'succeeded' END AS status
FROM arrivals JOIN served USING (actor, place), least(failures, 2) AS retries
ORDER BY due;

CREATE TEMPORARY VIEW past_attempts AS
SELECT id, due, worker, status AS job_status, try, pg_temp.at(began) AS started_at,
       pg_temp.at(began + run) AS finished_at, run, outcome,
       CASE outcome WHEN 'failed' THEN demo.error_class(actor) END AS class
FROM past JOIN (VALUES (1), (2), (3)) AS tries (try) ON try <= retries + 1,
     LATERAL (SELECT start - 10 * (retries + 1 - try), CASE WHEN try > retries THEN status ELSE 'failed' END
             ) AS attempt (began, outcome)
WHERE outcome <> 'pending';

-- What is older than a day has been pruned to the archive.
SELECT format($$
    INSERT INTO jobs%1$s (id, actor, queue, status, attempt, created_at, scheduled_at, started_at, finished_at,
                          locked_by_worker, last_heartbeat_at, lock_expires_at, error_class, error_message,
                          tags, metadata, payload)
    SELECT id, actor, queue, status::job_status, retries + (status <> 'pending')::int,
           pg_temp.at(due - 10 * retries), pg_temp.at(due),
           CASE WHEN status <> 'pending' THEN pg_temp.at(start) END,
           CASE WHEN start + run <= 0 THEN pg_temp.at(start + run) END,
           CASE status WHEN 'running' THEN worker END,
           CASE status WHEN 'running' THEN now() END,
           CASE status WHEN 'running' THEN pg_temp.at(60) END,
           CASE status WHEN 'failed' THEN demo.error_class(actor) END,
           CASE status WHEN 'failed' THEN demo.error_message(demo.error_class(actor)) END,
           CASE WHEN due > -86400 THEN demo.some_tags() ELSE '{}' END,
           CASE WHEN schedule IS NULL THEN '{}' ELSE jsonb_build_object('cron_schedule_id', schedule) END,
           CASE status WHEN 'running' THEN jsonb_build_object('ends_at', pg_temp.at(start + run)) ELSE '{}' END
    FROM past WHERE due %2$s -86400;
    INSERT INTO job_attempts%1$s (job_id, attempt, started_at, finished_at, outcome, error_class, error_message,
                                  duration_ms, worker_id)
    SELECT id, try, started_at, finished_at, outcome, class, demo.error_message(class), run * 1000, worker
    FROM past_attempts WHERE outcome <> 'running' AND due %2$s -86400$$, tier, comparison)
FROM (VALUES ('', '>'), ('_archive', '<=')) AS tiers (tier, comparison) \gexec

INSERT INTO job_events (job_id, occurred_at, kind, detail)
SELECT id, at, 'state_change', demo.state_change(old, new, worker)
FROM past_attempts,
     LATERAL (VALUES (started_at, 'pending', 'running'),
                     (finished_at, 'running', CASE outcome WHEN job_status THEN outcome ELSE 'scheduled' END)
             ) AS event (at, old, new)
WHERE due > -7200 AND at <= now();
COMMIT;
