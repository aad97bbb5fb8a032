-- Three incidents of the past week that nobody watched, for the list of incidents and the report.
-- They are all over, and use the functions of history.sql.
SET search_path = taskq;
BEGIN;

-- Five days ago, a release broke the email template of the largest tenant for 35 minutes.
UPDATE jobs_archive
SET fairness_key = (ARRAY['acme', 'acme', 'acme', 'globex', 'initech'])[1 + get_byte(uuid_send(id), 15) % 5]
WHERE actor = 'send_email' AND finished_at BETWEEN now() - interval '5 days 2 hours' AND now() - interval '4 days 23 hours';

WITH broken AS (
    UPDATE jobs_archive
    SET status = 'failed', error_class = 'TemplateError', error_message = 'unknown variable "first_name"'
    WHERE actor = 'send_email' AND fairness_key = 'acme'
      AND finished_at BETWEEN now() - interval '5 days 55 minutes' AND now() - interval '5 days 20 minutes'
    RETURNING id, attempt, error_class, error_message
)
UPDATE job_attempts_archive AS last
SET outcome = 'failed', error_class = broken.error_class, error_message = broken.error_message
FROM broken WHERE job_id = id AND last.attempt = broken.attempt;

-- Three days ago, one tenant sent 3,000 webhooks in 5 minutes, and the others waited behind them.
-- It began on the hour that falls in that day's rush, as a tenant's own schedule would have it.
CREATE TEMPORARY TABLE flood AS
WITH start AS (SELECT date_trunc('hour', now() - interval '72 hours 20 minutes', 'UTC') AS began),
usual AS (
    DELETE FROM jobs_archive USING start
    WHERE actor = 'deliver_webhook' AND scheduled_at BETWEEN began AND began + interval '50 minutes'
    RETURNING id, date_part('epoch', scheduled_at - now()) AS due
),
forgotten AS (DELETE FROM job_attempts_archive WHERE job_id IN (SELECT id FROM usual)),
due AS (
    SELECT due, (ARRAY['globex', 'initech', 'umbrella'])[1 + get_byte(uuid_send(id), 15) % 3] AS tenant,
           demo.around(0.8) AS run
    FROM usual
    UNION ALL
    SELECT date_part('epoch', began - now()) + place / 10.0, 'acme', demo.around(2.2)
    FROM start, generate_series(1, 3000) AS place
)
SELECT row_number() OVER (ORDER BY due)::int AS place, job_id_at(pg_temp.at(due)) AS id, * FROM due;

WITH added AS (
    INSERT INTO jobs_archive (id, actor, queue, status, attempt, created_at, scheduled_at, started_at, finished_at,
                              fairness_key)
    SELECT id, 'deliver_webhook', 'webhooks', 'succeeded', 1, pg_temp.at(due), pg_temp.at(due), pg_temp.at(start),
           pg_temp.at(start + run), tenant
    FROM flood JOIN pg_temp.serve(4, ARRAY(SELECT due FROM flood ORDER BY place),
                                  ARRAY(SELECT run FROM flood ORDER BY place)) USING (place)
    RETURNING id, started_at, finished_at
)
INSERT INTO job_attempts_archive (job_id, attempt, started_at, finished_at, outcome, duration_ms)
SELECT id, 1, started_at, finished_at, 'succeeded', 1000 * date_part('epoch', finished_at - started_at) FROM added;

-- Two days ago, a worker was killed while it ran four jobs that had no attempt left.
WITH lost AS (
    INSERT INTO jobs_archive (id, actor, queue, status, attempt, max_attempts, created_at, scheduled_at, started_at,
                              finished_at, fairness_key)
    SELECT job_id_at(began), 'resize_image', 'images', 'crashed', 1, 1, began, began, began,
           now() - interval '2 days 30 minutes', tenant
    FROM unnest('{acme,globex,globex,initech}'::text[]) AS tenant,
         LATERAL (SELECT now() - interval '2 days 31 minutes 10 seconds') AS start (began)
    RETURNING id, started_at, finished_at
)
INSERT INTO job_attempts_archive (job_id, attempt, started_at, finished_at, outcome, error_class, duration_ms)
SELECT id, 1, started_at, finished_at, 'crashed', 'WorkerCrashed', 70000 FROM lost;
COMMIT;
