-- Who is in the demo's fleet, and what befalls it. The schema "demo" holds what only the simulator knows.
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
    per_minute float8, -- arrivals in the day's rush, apart from cron
    run_s float8,
    failing float8
);
INSERT INTO demo.actors VALUES
    ('send_email',      'emails',      8,    14,  2,   0.004),
    ('send_digest',     'emails',      2,    1,   5,   0),
    ('deliver_webhook', 'webhooks',    4,    6,   0.8, 0.02),
    ('resize_image',    'images',      NULL, 5,   6,   0),
    ('charge_card',     'payments',    6,    10,  1.2, 0.01),
    ('issue_refund',    'payments',    2,    0.5, 2,   0),
    ('transcode',       'video',       4,    0.4, 180, 0),
    ('render_widget',   'widgets',     2,    0,   1,   0),
    ('sync_prices',     'maintenance', 1,    0,   200, 0),
    ('sweep_sessions',  'maintenance', NULL, 0,   25,  0),
    ('back_up',         'maintenance', NULL, 0,   300, 0),
    ('export_csv',      'exports',     2,    9,   8,   0),
    ('reindex',         'search',      NULL, 12,  2,   0),
    ('sync_crm',        'imports',     0,    0,   5,   0),
    ('import_rows',     'imports',     4,    2,   6,   0.01),
    ('send_reminder',   'reminders',   4,    2,   2,   0),
    ('scan_upload',     'uploads',     NULL, 3,   40,  0.01);

-- The incidents that are under way at the start. A null leaves that figure as usual.
CREATE TABLE demo.changes AS
SELECT actor, now() - age::interval AS since, per_minute::float8, run_s::float8, failing::float8
FROM (VALUES ('export_csv',  '14 minutes', 32,   NULL, NULL), -- more arrives than its cap passes
             ('reindex',     '9 minutes',  NULL, 28,   NULL), -- jobs have slowed
             ('charge_card', '12 minutes', NULL, NULL, 0.36)  -- a gateway times out
     ) AS change (actor, age, per_minute, run_s, failing);

CREATE FUNCTION demo.actors_at(at timestamptz) RETURNS SETOF demo.actors STABLE LANGUAGE sql BEGIN ATOMIC
    SELECT usual.actor, queue, cap, coalesce(changed.per_minute, usual.per_minute),
           coalesce(changed.run_s, usual.run_s), coalesce(changed.failing, usual.failing)
    FROM demo.actors AS usual LEFT JOIN demo.changes AS changed ON changed.actor = usual.actor AND since <= at;
END;

INSERT INTO actor_config (actor, queue, max_concurrent, max_pending)
SELECT actor, queue, cap, CASE actor WHEN 'deliver_webhook' THEN 1000 END FROM demo.actors;
INSERT INTO queues (name, max_concurrent)
SELECT DISTINCT queue, CASE queue WHEN 'payments' THEN 12 END FROM demo.actors;

INSERT INTO workers (hostname, pid, worker_label, queues, started_at, metadata)
SELECT host || '-' || number, 1000 + floor(random() * 30000), host, queues::text[],
       now() - uptime::interval * (1 + random() / 5), jsonb_build_object('max_concurrency', slots)
FROM (VALUES ('web',    '{emails,webhooks}',             3, 8, '4 days'),
             ('image',  '{images}',                      2, 4, '9 hours'),
             ('gpu',    '{video}',                       2, 2, '15 days'),
             ('pay',    '{payments}',                    2, 8, '26 hours'),
             ('spare',  '{widgets}',                     2, 8, '2 hours'),
             ('batch',  '{exports,maintenance,imports}', 3, 8, '2 days'),
             ('search', '{search}',                      2, 2, '4 days'),
             ('misc',   '{reminders,uploads}',           2, 8, '4 days')
     ) AS pool (host, queues, size, slots, uptime),
     generate_series(1, size) AS number;

INSERT INTO maintenance_leader (worker_id) SELECT id FROM workers WHERE hostname = 'batch-1';

-- The newest schedule fires faster than its jobs run.
CREATE TABLE demo.schedules AS
SELECT gen_random_uuid() AS id, actor, name, cron_expr, zone, dst, period::interval,
       now() - age::interval AS since
FROM (VALUES ('sync_prices',    'prices',  '*/2 * * * *', 'Europe/Berlin',    'allof',   '2 min',  '210 min'),
             ('sweep_sessions', 'sweeper', '*/5 * * * *', 'UTC',              'skip',    '5 min',  '14 days'),
             ('send_digest',    'digest',  '0 * * * *',   'America/New_York', 'firstof', '1 hour', '14 days'),
             ('back_up',        'backup',  '0 0 * * *',   'UTC',              'skip',    '1 day',  '14 days')
     ) AS schedule (actor, name, cron_expr, zone, dst, period, age);

INSERT INTO cron_schedules (id, actor, name, cron_expr, timezone, dst_strategy, last_fired_at, next_fire_at)
SELECT id, actor, name, cron_expr, zone, dst, last_fire, last_fire + period
FROM demo.schedules, date_bin(period, now(), '2000-01-01 00:00Z') AS last_fire;

-- Most values lie near the mean, and a few far above it.
CREATE FUNCTION demo.around(mean float8) RETURNS float8 LANGUAGE sql
RETURN mean * (0.7 - 0.3 * ln(1 - random()));

CREATE FUNCTION demo.error_class(actor text) RETURNS text LANGUAGE sql
RETURN CASE actor WHEN 'charge_card' THEN 'GatewayTimeout'
                  WHEN 'import_rows' THEN 'ValueError' ELSE 'ConnectionResetError' END;

CREATE FUNCTION demo.error_message(class text) RETURNS text LANGUAGE sql
RETURN CASE class WHEN 'GatewayTimeout' THEN 'POST /v2/charges: no answer after 1.2 s'
                  WHEN 'ConnectionResetError' THEN 'connection reset by peer'
                  WHEN 'ValueError' THEN 'the field "recipient" is empty' END;

CREATE FUNCTION demo.some_tags() RETURNS text[] LANGUAGE sql
RETURN ARRAY['tenant-' || 1 + floor(12 * random() ^ 2)];

CREATE FUNCTION demo.state_change(old text, new text, worker uuid) RETURNS jsonb LANGUAGE sql
RETURN jsonb_strip_nulls(jsonb_build_object('from_state', old, 'to_state', new, 'worker_id', worker));
