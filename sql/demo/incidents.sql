-- The troubles that no rate of arrivals explains.
SET search_path = taskq;

-- Spread evenly between two times from now.
INSERT INTO jobs (id, actor, queue, status, created_at, scheduled_at, tags)
SELECT job_id_at(created_at), actor, queue, status::job_status, created_at, due_at, demo.some_tags()
FROM (VALUES ('sync_crm',      'imports',   'pending',   25,   '-6 hours',   '-1 hour'),    -- paused
             ('send_reminder', 'reminders', 'scheduled', 2400, '50 minutes', '52 minutes'), -- too many at once
             ('send_digest',   'emails',    'scheduled', 240,  '1 hour',     '6 hours')
     ) AS backlog (actor, queue, status, size, first, last),
     generate_series(1, size) AS place,
     LATERAL (SELECT now() + first::interval + (last::interval - first::interval) * place / size) AS due (due_at),
     least(due_at, now() - interval '3 hours') AS created_at;

-- One job hangs, with a heartbeat and no end.
INSERT INTO jobs (id, actor, queue, status, attempt, created_at, scheduled_at, started_at, locked_by_worker,
                  last_heartbeat_at, lock_expires_at, tags)
SELECT job_id_at(began), 'scan_upload', 'uploads', 'running', 1, began, began, began, id,
       now(), now() + interval '1 minute', demo.some_tags()
FROM workers, LATERAL (SELECT now() - interval '47 minutes') AS start (began)
WHERE hostname = 'misc-1';

\ir past_incidents.sql

VACUUM ANALYZE jobs, jobs_archive, job_attempts, job_attempts_archive, job_events;
