-- Who is in the demo's fleet. The schema "demo" holds what only the simulator knows.
CREATE SCHEMA demo;
SET search_path = taskq;
SELECT setseed(0.42);

CREATE ROLE watcher LOGIN;
GRANT USAGE ON SCHEMA taskq TO watcher;
GRANT SELECT ON ALL TABLES IN SCHEMA taskq TO watcher;

CREATE TABLE demo.actors (
    actor text PRIMARY KEY,
    queue text,
    cap int,
    per_minute float8, -- arrivals, apart from cron
    run_s float8,
    wait_s float8, -- typical, in the history
    failing float8
);
INSERT INTO demo.actors VALUES
    ('send_email',      'emails',      8,    40,   2,    0.4,  0.004),
    ('send_digest',     'emails',      2,    3,    5,    0.8,  0),
    ('deliver_webhook', 'webhooks',    4,    20,   0.8,  1.5,  0.02),
    ('build_report',    'reports',     4,    10,   8,    1.2,  0),
    ('resize_image',    'images',      6,    21,   18,   280,  0.002),
    ('charge_card',     'payments',    6,    12,   1.2,  0.3,  0.01),
    ('issue_refund',    'payments',    2,    1,    2,    0.3,  0),
    ('transcode',       'video',       4,    0,    7200, 20,   0),
    ('render_widget',   'widgets',     2,    0,    1,    1,    0),
    ('tick',            'maintenance', NULL, 0,    420,  3600, 0),
    ('sweep_sessions',  'maintenance', NULL, 0,    25,   1,    0),
    ('back_up',         'maintenance', NULL, 0,    300,  1,    0),
    ('export_csv',      'exports',     2,    0.08, 1500, 1800, 0),
    ('index_document',  'search',      4,    12,   2,    0.5,  0),
    ('sync_crm',        'imports',     0,    0,    5,    1,    0),
    ('import_rows',     'imports',     4,    3,    6,    0.6,  0.01),
    ('send_reminder',   'reminders',   4,    4,    2,    0.7,  0),
    ('scan_upload',     'uploads',     NULL, 6,    4,    0.5,  0.01);

INSERT INTO actor_config (actor, queue, max_concurrent) SELECT actor, queue, cap FROM demo.actors;
INSERT INTO queues (name, max_concurrent)
SELECT DISTINCT queue, CASE queue WHEN 'payments' THEN 12 END FROM demo.actors;

INSERT INTO workers (hostname, pid, worker_label, queues, started_at, metadata)
SELECT host, 1000 + floor(random() * 30000), label, queues::text[],
       now() - uptime::interval * (1 + random() / 5), jsonb_build_object('max_concurrency', slots)
FROM (VALUES ('web-1',   'mail',    '{emails,webhooks}',             3, 8, '3 days'),
             ('gpu-1',   'images',  '{images}',                      2, 4, '9 hours'),
             ('gpu-2',   'video',   '{video}',                       2, 2, '15 days'),
             ('pay-1',   'billing', '{payments}',                    2, 8, '26 hours'),
             ('spare-1', 'widgets', '{widgets}',                     2, 8, '5 days'),
             ('batch-1', 'batch',   '{exports,maintenance,imports}', 4, 4, '2 days'),
             ('web-2',   NULL,      '{search,reminders,uploads}',    2, 8, '4 days')
     ) AS pool (host, label, queues, size, slots, uptime),
     generate_series(1, size);

INSERT INTO maintenance_leader (worker_id) SELECT id FROM workers WHERE hostname = 'batch-1' LIMIT 1;

CREATE TABLE demo.schedules AS
SELECT gen_random_uuid() AS id, actor, name, cron_expr, zone, dst, period::interval
FROM (VALUES ('tick',           'ticker',  '*/5 * * * *', 'Europe/Berlin',    'allof',   '5 min'),
             ('sweep_sessions', 'sweeper', '*/2 * * * *', 'UTC',              'skip',    '2 min'),
             ('send_digest',    'digest',  '0 * * * *',   'America/New_York', 'firstof', '1 hour'),
             ('back_up',        'backup',  '0 0 * * *',   'UTC',              'skip',    '1 day')
     ) AS schedule (actor, name, cron_expr, zone, dst, period);

INSERT INTO cron_schedules (id, actor, name, cron_expr, timezone, dst_strategy, last_fired_at, next_fire_at)
SELECT id, actor, name, cron_expr, zone, dst, last_fire, last_fire + period
FROM demo.schedules, date_bin(period, now(), '2000-01-01 00:00Z') AS last_fire;

-- Most values lie near the typical one, and a few far above it.
CREATE FUNCTION demo.around(typical_s float8) RETURNS interval LANGUAGE sql
RETURN typical_s * (0.4 - 0.6 * ln(1 - random())) * interval '1 second';

-- A worker of the queue, or null.
CREATE FUNCTION demo.some_worker(queue text) RETURNS uuid LANGUAGE sql
RETURN (SELECT id FROM workers WHERE queue = ANY (queues) ORDER BY random() LIMIT 1);

CREATE FUNCTION demo.error_class(actor text) RETURNS text LANGUAGE sql
RETURN CASE WHEN actor = 'charge_card' THEN 'GatewayTimeout'
            WHEN random() < 0.7 THEN 'ConnectionResetError' ELSE 'ValueError' END;

CREATE FUNCTION demo.error_message(class text) RETURNS text LANGUAGE sql
RETURN CASE class WHEN 'GatewayTimeout' THEN 'POST /v2/charges: no answer after 1.2 s'
                  WHEN 'ConnectionResetError' THEN 'connection reset by peer'
                  WHEN 'ValueError' THEN 'the field "recipient" is empty' END;
