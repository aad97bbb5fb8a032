-- Keeps the fleet working as TaskQ would, two steps a second. A running job's payload has its end.
SET search_path = taskq;

CREATE TABLE demo.killed (worker uuid);
CREATE VIEW demo.alive AS SELECT * FROM workers WHERE id NOT IN (TABLE demo.killed);

CREATE FUNCTION demo.note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO job_events (job_id, kind, detail)
    VALUES (new.id, 'state_change',
            demo.state_change(old.status::text, new.status::text, coalesce(new.locked_by_worker, old.locked_by_worker)));
    RETURN NULL;
END
$$;
CREATE TRIGGER note_change AFTER UPDATE OF status ON jobs FOR EACH ROW EXECUTE FUNCTION demo.note_change();

CREATE PROCEDURE demo.enqueue(name text, size int) LANGUAGE sql BEGIN ATOMIC
    INSERT INTO jobs (id, actor, queue, tags)
    SELECT job_id_at(now()), actor, queue, demo.some_tags() FROM demo.actors, generate_series(1, size)
    WHERE actor = name;
END;

CREATE PROCEDURE demo.arrive(seconds float8) LANGUAGE sql BEGIN ATOMIC
    INSERT INTO jobs (id, actor, queue, created_at, scheduled_at, tags)
    SELECT job_id_at(at), actor, queue, at, at, demo.some_tags()
    FROM (SELECT actor, queue, now() - random() * seconds * interval '1 second' AS at
          FROM demo.actors_at(now()), generate_series(1, floor(per_minute * seconds / 60 + random())::int)
         ) AS arrivals;
END;

-- The leader promotes armed jobs and fires schedules.
CREATE PROCEDURE demo.lead() LANGUAGE sql BEGIN ATOMIC
    UPDATE maintenance_leader SET last_seen_at = now() WHERE last_seen_at < now() - interval '5 seconds';
    UPDATE jobs SET status = 'pending' WHERE status = 'scheduled' AND scheduled_at <= now();
    WITH fired AS (
        UPDATE cron_schedules AS schedule
        SET last_fired_at = now(), next_fire_at = date_bin(period, now(), next_fire_at) + period
        FROM demo.schedules AS plan
        WHERE plan.id = schedule.id AND next_fire_at <= now()
        RETURNING schedule.id, schedule.actor
    )
    INSERT INTO jobs (id, actor, queue, metadata)
    SELECT job_id_at(now()), actor, queue, jsonb_build_object('cron_schedule_id', id)
    FROM fired JOIN demo.actors USING (actor);
END;

-- A job that did not succeed is tried again, while it has attempts left.
CREATE PROCEDURE demo.end_attempt(job jobs, at timestamptz, outcome text, class text) LANGUAGE sql BEGIN ATOMIC
    INSERT INTO job_attempts (job_id, attempt, started_at, finished_at, outcome, error_class, error_message,
                              duration_ms, worker_id)
    VALUES (job.id, job.attempt, job.started_at, at, outcome, class, demo.error_message(class),
            date_part('epoch', at - job.started_at) * 1000, job.locked_by_worker);
    UPDATE jobs
    SET status = CASE WHEN retries THEN 'scheduled' ELSE outcome END::job_status,
        scheduled_at = CASE WHEN retries THEN at + interval '5 seconds' * 2 ^ (attempt - 1) ELSE scheduled_at END,
        finished_at = CASE WHEN NOT retries THEN at END,
        error_class = class, error_message = demo.error_message(class),
        locked_by_worker = NULL, lock_expires_at = NULL
    FROM (SELECT class IS NOT NULL AND job.attempt < job.max_attempts) AS next (retries)
    WHERE id = job.id;
END;

CREATE PROCEDURE demo.finish() LANGUAGE plpgsql AS $$
DECLARE
    ended record;
BEGIN
    FOR ended IN
        SELECT job, (payload->>'ends_at')::timestamptz AS at, random() < failing AS fails
        FROM jobs AS job JOIN demo.actors_at(now()) USING (actor)
        WHERE status = 'running' AND (payload->>'ends_at')::timestamptz <= now()
          AND locked_by_worker NOT IN (TABLE demo.killed)
    LOOP
        IF ended.fails THEN
            CALL demo.end_attempt(ended.job, ended.at, 'failed', demo.error_class((ended.job).actor));
        ELSE
            CALL demo.end_attempt(ended.job, ended.at, 'succeeded', NULL);
        END IF;
    END LOOP;
END
$$;

-- A worker fills its free slots. Actors take turns, each up to its fleet-wide cap.
CREATE PROCEDURE demo.claim(worker uuid, served text[], free int8) LANGUAGE sql BEGIN ATOMIC
    UPDATE jobs
    SET status = 'running', attempt = attempt + 1, started_at = now(), locked_by_worker = worker,
        last_heartbeat_at = now(), lock_expires_at = now() + interval '1 minute',
        error_class = NULL, error_message = NULL,
        payload = jsonb_build_object('ends_at', now() + demo.around(run_s) * interval '1 second')
    FROM (SELECT id, run_s
          FROM actor_config AS config JOIN demo.actors_at(now()) USING (actor),
               LATERAL (SELECT count(*) FROM jobs WHERE actor = config.actor AND status = 'running') AS busy (running),
               LATERAL (SELECT id, scheduled_at, row_number() OVER (ORDER BY priority DESC, scheduled_at) AS turn
                        FROM jobs
                        WHERE actor = config.actor AND queue = config.queue AND status = 'pending'
                          AND scheduled_at <= now()
                        ORDER BY priority DESC, scheduled_at
                        LIMIT greatest(least(free, max_concurrent - running), 0)) AS next
          WHERE config.queue = ANY (served)
          ORDER BY turn, scheduled_at LIMIT free) AS claimed
    WHERE jobs.id = claimed.id;
END;

CREATE PROCEDURE demo.dispatch() LANGUAGE plpgsql AS $$
DECLARE
    worker record;
BEGIN
    FOR worker IN
        SELECT id, queues, (metadata->>'max_concurrency')::int - running AS free
        FROM demo.alive,
             LATERAL (SELECT count(*) FROM jobs WHERE locked_by_worker = alive.id AND status = 'running') AS busy (running)
        WHERE running < (metadata->>'max_concurrency')::int
          AND EXISTS (SELECT FROM jobs WHERE queue = ANY (queues) AND status = 'pending')
        ORDER BY random()
    LOOP
        CALL demo.claim(worker.id, worker.queues, worker.free);
    END LOOP;
END
$$;

CREATE PROCEDURE demo.beat() LANGUAGE sql BEGIN ATOMIC
    WITH beating AS (
        UPDATE demo.alive SET last_seen_at = now()
        WHERE last_seen_at < now() - interval '5 seconds' * (1 + random())
        RETURNING id
    )
    UPDATE jobs SET last_heartbeat_at = now(), lock_expires_at = now() + interval '1 minute'
    WHERE status = 'running' AND locked_by_worker IN (TABLE beating);
END;

-- The worker's row goes, what it still holds has crashed, and a new worker starts on its host.
CREATE PROCEDURE demo.replace(worker uuid) LANGUAGE plpgsql AS $$
DECLARE
    job jobs;
BEGIN
    FOR job IN SELECT * FROM jobs WHERE status = 'running' AND locked_by_worker = worker LOOP
        CALL demo.end_attempt(job, now(), 'crashed', 'WorkerCrashed');
    END LOOP;
    WITH gone AS (DELETE FROM workers WHERE id = worker RETURNING *)
    INSERT INTO workers (hostname, pid, worker_label, queues, metadata)
    SELECT hostname, pid + 1, worker_label, queues, metadata FROM gone;
    DELETE FROM demo.killed WHERE killed.worker = replace.worker;
END
$$;

-- What happens in that second of every half hour.
CREATE PROCEDURE demo.act(second int) LANGUAGE plpgsql AS $$
DECLARE
    worker uuid;
BEGIN
    IF second % 120 = 45 THEN
        CALL demo.enqueue('deliver_webhook', 40);
    ELSIF second = 780 OR second = 1680 THEN
        CALL demo.enqueue('resize_image', 500);
    ELSIF second = 180 THEN
        INSERT INTO demo.killed SELECT id FROM workers WHERE hostname = 'misc-2';
    ELSIF second = 250 THEN
        worker := (TABLE demo.killed);
        CALL demo.replace(worker);
    ELSIF second = 20 THEN -- a clean restart
        SELECT id INTO worker FROM workers
        WHERE worker_label = 'web' AND NOT EXISTS (SELECT FROM jobs WHERE locked_by_worker = workers.id AND status = 'running');
        CALL demo.replace(worker);
    END IF;
END
$$;

CREATE PROCEDURE demo.simulate() LANGUAGE plpgsql AS $$
DECLARE
    last_step timestamptz := now();
BEGIN
    SET search_path = taskq;
    FOR step IN 0..2000000000 LOOP
        -- A laptop that slept does not make up for the night.
        CALL demo.arrive(least(date_part('epoch', now() - last_step), 10));
        last_step := now();
        IF step % 2 = 0 THEN
            CALL demo.act(step / 2 % 1800);
        END IF;
        CALL demo.lead();
        CALL demo.finish();
        CALL demo.dispatch();
        CALL demo.beat();
        COMMIT;
        PERFORM pg_sleep(0.5);
        COMMIT; -- so that now() is after the sleep
    END LOOP;
END
$$;
