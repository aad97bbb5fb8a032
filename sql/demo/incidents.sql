-- What is waiting and running when the demo starts: one of each trouble.
SET search_path = taskq;

-- Backlogs, spread evenly from their oldest job to now. A negative age is an armed wave.
INSERT INTO jobs (actor, queue, status, priority, created_at, scheduled_at)
SELECT actor, queue, status::job_status, priority, least(now(), due_at), due_at
FROM (VALUES ('build_report',   'reports',   'pending',   0,  42,  '4 minutes'),   -- no worker
             ('resize_image',   'images',    'pending',   0,  190, '9 minutes'),   -- starved
             ('export_csv',     'exports',   'pending',   0,  7,   '80 minutes'),  -- at its cap
             ('index_document', 'search',    'pending',   -1, 1,   '47 minutes'),  -- never claimed
             ('sync_crm',       'imports',   'pending',   0,  25,  '6 hours'),     -- paused
             ('import_legacy',  'imports',   'pending',   0,  3,   '25 minutes'),  -- not configured
             ('send_reminder',  'reminders', 'scheduled', -1, 4,   '7 minutes'),   -- never promoted
             ('send_reminder',  'reminders', 'scheduled', 0,  240, '-6 hours')
     ) AS backlog (actor, queue, status, priority, size, age),
     generate_series(1, size) AS place,
     LATERAL (SELECT now() - age::interval * place / size) AS due (due_at);

-- The ticker fires faster than its jobs run, so the fires that history.sql left out are waiting.
INSERT INTO jobs (actor, queue, created_at, scheduled_at, metadata)
SELECT actor, queue, fired_at, fired_at, jsonb_build_object('cron_schedule_id', id)
FROM demo.schedules JOIN demo.actors USING (actor) JOIN cron_schedules USING (id, actor),
     generate_series(last_fired_at, now() - (wait_s + run_s) * interval '1 second', -period) AS fired_at;

UPDATE cron_schedules SET consecutive_failures = 3, last_fire_error = 'max_pending reached'
WHERE name = 'backup';

-- Long jobs keep the workers of "video" full while nothing finishes. One job's worker is gone.
INSERT INTO jobs (actor, queue, status, attempt, created_at, scheduled_at, started_at,
                  locked_by_worker, last_heartbeat_at, lock_expires_at, payload)
SELECT actor, queue, 'running', 1, began, began, began,
       CASE WHEN is_lost THEN gen_random_uuid()
            ELSE (SELECT id FROM workers WHERE queue = ANY (queues) ORDER BY id OFFSET place % 2 LIMIT 1) END,
       CASE WHEN is_lost THEN began ELSE now() END,
       CASE WHEN is_lost THEN began ELSE now() END + interval '1 minute',
       CASE WHEN is_lost THEN '{}'
            ELSE jsonb_build_object('ends_at', began + run_s * interval '1 second') END
FROM (VALUES ('transcode', 4, '80 minutes', false),
             ('export_csv', 2, '15 minutes', false),
             ('resize_image', 6, '15 seconds', false),
             ('scan_upload', 1, '14 minutes', true)) AS work (actor, size, age, is_lost)
JOIN demo.actors USING (actor),
     generate_series(1, size) AS place,
     LATERAL (SELECT now() - age::interval * (1 - (place - 1) / 8.0)) AS start (began);

UPDATE demo.actors SET failing = 0.95 WHERE actor = 'charge_card';
VACUUM ANALYZE jobs, jobs_archive, job_attempts, job_attempts_archive;
