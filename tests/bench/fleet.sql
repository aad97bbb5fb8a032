-- The reference fleet of doc/performance.md. The psql variable "jobs" is its size.
SET search_path = taskq;
SET maintenance_work_mem = '1GB';
SELECT setseed(0.1);

CREATE SCHEMA bench;
CREATE TABLE bench.clock AS SELECT now() AS now, :jobs / (7 * 86400.0)::float8 AS jobs_per_second;

INSERT INTO actor_config
SELECT 'actor_' || i, 'queue_' || i % 20, 10 FROM generate_series(0, 59) AS i;
INSERT INTO workers (id, hostname, pid, queues, started_at, metadata)
SELECT md5('worker' || i)::uuid, 'host-' || i / 10, 1000 + i, ARRAY['queue_' || i % 20],
       now() - interval '30 days', '{"max_concurrency": 8}'
FROM generate_series(0, 199) AS i;
INSERT INTO maintenance_leader (worker_id) VALUES (md5('worker0')::uuid);
INSERT INTO cron_schedules (id, actor, cron_expr, next_fire_at)
SELECT md5('schedule' || i)::uuid, 'actor_' || i, '* * * * *', now() + interval '1 year'
FROM generate_series(0, 49) AS i;

-- Jobs that finished evenly in (since, until].
CREATE FUNCTION bench.finished(since timestamptz, until timestamptz, size int8) RETURNS SETOF jobs
LANGUAGE sql BEGIN ATOMIC
    SELECT job_id_at(finish - run - wait), 'actor_' || queue + 20 * variant, 'queue_' || queue,
           jsonb_build_object('text', repeat('x', 230)),
           CASE WHEN fails THEN 'failed' ELSE 'succeeded' END::job_status, 0::int2, 1::int2, 3::int2,
           finish - run - wait, finish - run - wait, finish - run, finish,
           md5('worker' || queue + 20 * floor(random() * 10))::uuid, NULL::timestamptz,
           NULL::timestamptz, 0::int2, CASE WHEN fails THEN 'TimeoutError' END, NULL,
           CASE WHEN random() < 0.02
                THEN jsonb_build_object('cron_schedule_id', md5('schedule' || floor(random() * 50))::uuid)
                ELSE '{}' END,
           (random() < 0.03)::int, 0, false, NULL::timestamptz, NULL::timestamptz, NULL::interval,
           NULL, NULL, '{}'::text[], NULL, 0, 0, NULL
    FROM (SELECT since + (until - since) * (i::float8 / size) AS finish,
                 floor(20 * random() ^ 2)::int AS queue, floor(3 * random())::int AS variant,
                 exp(8 * random() - 5) * interval '1 second' AS wait,
                 exp(5 * random() - 3) * interval '1 second' AS run, random() < 0.01 AS fails
          FROM generate_series(1, size) AS i OFFSET 0) AS dice;
END;

CREATE FUNCTION bench.attempt_of(job jobs) RETURNS job_attempts LANGUAGE sql
RETURN ROW(job.id, 1, job.started_at, job.finished_at, job.status::text, job.error_class, NULL,
           date_part('epoch', job.finished_at - job.started_at) * 1000, job.locked_by_worker,
           NULL)::job_attempts;

CREATE PROCEDURE bench.enqueue(status job_status, size int, spread interval) LANGUAGE sql BEGIN ATOMIC
    INSERT INTO jobs (actor, queue, payload, status, created_at, scheduled_at)
    SELECT actor, queue, payload, enqueue.status, least(finished_at, now), finished_at
    FROM bench.clock, bench.finished(now, now + spread, size);
END;

-- Lets some seconds pass, with the work that the fleet does in them.
CREATE FUNCTION bench.advance(seconds float8) RETURNS timestamptz LANGUAGE sql BEGIN ATOMIC
    WITH added AS (
        INSERT INTO jobs
        SELECT job.* FROM bench.clock, bench.finished(now, now + seconds * interval '1 second',
                                                      ceil(seconds * jobs_per_second)::int8) AS job
        RETURNING jobs AS job
    )
    INSERT INTO job_attempts SELECT attempt.* FROM added, bench.attempt_of(job) AS attempt;
    UPDATE workers SET last_seen_at = now FROM bench.clock WHERE last_seen_at < now - interval '8 seconds';
    UPDATE maintenance_leader SET last_seen_at = now FROM bench.clock;
    UPDATE bench.clock SET now = now + seconds * interval '1 second' RETURNING now;
END;

-- Keys and indexes are much quicker to build afterwards.
CREATE TEMPORARY TABLE foreign_keys AS
SELECT conrelid::regclass AS owner, conname, pg_get_constraintdef(oid) AS definition
FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text LIKE 'job%';
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', owner, conname) FROM foreign_keys \gexec
CREATE TEMPORARY TABLE indexes AS
SELECT coalesce('ALTER TABLE ' || indrelid::regclass || ' DROP CONSTRAINT ' || conname,
                'DROP INDEX ' || indexrelid::regclass) AS removal,
       coalesce('ALTER TABLE ' || indrelid::regclass || ' ADD ' || pg_get_constraintdef(c.oid),
                pg_get_indexdef(indexrelid)) AS creation
FROM pg_index LEFT JOIN pg_constraint AS c ON conindid = indexrelid
WHERE indrelid::regclass::text LIKE 'job%';
SELECT removal FROM indexes \gexec

INSERT INTO jobs_archive
SELECT job.* FROM bench.clock, bench.finished(now - interval '7 days', now - interval '84 hours', :jobs / 2) AS job;
INSERT INTO jobs SELECT job.* FROM bench.clock, bench.finished(now - interval '84 hours', now, :jobs / 2) AS job;
INSERT INTO job_attempts_archive
SELECT attempt.* FROM jobs_archive AS job, bench.attempt_of(ROW(job.*)::jobs) AS attempt;
INSERT INTO job_attempts SELECT attempt.* FROM jobs AS job, bench.attempt_of(job) AS attempt;
CALL bench.enqueue('pending', 50000, '-30 minutes');
CALL bench.enqueue('scheduled', 10000, '30 days');

SELECT creation FROM indexes \gexec
SELECT format('ALTER TABLE %s ADD %s NOT VALID', owner, definition) FROM foreign_keys \gexec
VACUUM ANALYZE;
