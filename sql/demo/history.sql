-- Fourteen days of finished jobs: a daily rhythm, and a rush in the last hours up to the live rate.
SET search_path = taskq;

CREATE TEMPORARY TABLE past AS
WITH minutes AS MATERIALIZED (
    SELECT now() - age * interval '1 minute' AS start,
           exp(-least(age, 5000) / 150.0::float8) + 0.008 * (1 + sin(age * 2 * pi() / 1440)) AS load
    FROM generate_series(1, 14 * 1440) AS age
),
arrivals AS MATERIALIZED (
    SELECT actor, start, floor(per_minute * load + random())::int AS jobs
    FROM demo.actors, minutes
    WHERE per_minute > 0
),
finishes AS (
    SELECT actor, start + random() * interval '1 minute' AS finished_at, NULL::timestamptz AS fired_at,
           '{}'::jsonb AS metadata
    FROM arrivals, generate_series(1, jobs)
    WHERE jobs > 0
    UNION ALL
    SELECT 'transcode', now() - hours * interval '1 hour', NULL, '{}'
    FROM generate_series(1.5, 14 * 24, 0.5) AS hours
    UNION ALL
    SELECT actor, fired_at + (wait_s + run_s) * interval '1 second', fired_at,
           jsonb_build_object('cron_schedule_id', id)
    FROM demo.schedules JOIN demo.actors USING (actor) JOIN cron_schedules USING (id, actor),
         generate_series(last_fired_at, now() - interval '14 days', -period) AS fired_at
),
timed AS MATERIALIZED (
    SELECT actor, queue, metadata, finished_at, fired_at,
           finished_at - CASE WHEN fired_at IS NULL THEN demo.around(run_s)
                              ELSE run_s * interval '1 second' END AS started_at,
           demo.around(wait_s) AS wait,
           CASE WHEN random() < CASE WHEN actor = 'charge_card' AND finished_at > now() - interval '12 minutes'
                                     THEN 0.95 ELSE failing END
                THEN demo.error_class(actor) END AS error_class,
           actor = 'send_digest' AND fired_at IS NULL AND random() < 0.3 AS snoozed
    FROM finishes JOIN demo.actors USING (actor)
    -- The workers of "reports" were lost a few minutes ago.
    WHERE finished_at < now() - CASE queue WHEN 'reports' THEN interval '4 minutes' ELSE '0' END
),
pools AS (
    SELECT queue, array_agg(id) AS ids FROM workers, unnest(queues) AS queue GROUP BY queue
)
SELECT gen_random_uuid() AS id, actor, queue, metadata, started_at, finished_at, error_class, snoozed,
       coalesce(fired_at, started_at - wait) AS scheduled_at,
       CASE WHEN error_class IS NULL THEN 'succeeded' ELSE 'failed' END AS outcome,
       ids[1 + floor(random() * cardinality(ids))] AS worker_id
FROM timed LEFT JOIN pools USING (queue)
ORDER BY finished_at;

-- What is older than three days has been pruned to the archive.
SELECT format($$
    INSERT INTO jobs%1$s (id, actor, queue, status, attempt, created_at, scheduled_at, started_at,
                          finished_at, error_class, error_message, metadata, snooze_count)
    SELECT id, actor, queue, outcome::job_status, 1, scheduled_at - snoozed::int * interval '5 minutes',
           scheduled_at, started_at, finished_at, error_class, demo.error_message(error_class),
           metadata, snoozed::int
    FROM past WHERE finished_at %2$s %3$L;
    INSERT INTO job_attempts%1$s
    SELECT id, 1, started_at, finished_at, outcome, error_class, demo.error_message(error_class),
           date_part('epoch', finished_at - started_at) * 1000, worker_id
    FROM past WHERE finished_at %2$s %3$L$$, tier, comparison, now() - interval '3 days')
FROM (VALUES ('', '>='), ('_archive', '<')) AS tiers (tier, comparison) \gexec
