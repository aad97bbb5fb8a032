-- Keeps the fleet working, one step a second. A job of negative priority is never picked up.
SET search_path = taskq;

CREATE PROCEDURE demo.enqueue(step int) LANGUAGE sql BEGIN ATOMIC
    INSERT INTO jobs (actor, queue, scheduled_at, snooze_count)
    SELECT actor, queue, now() - random() * interval '1 second',
           (actor = 'send_digest' AND random() < 0.3)::int
    FROM (SELECT actor, queue,
                 floor(per_minute / 60 + random())::int
                 + CASE WHEN actor = 'deliver_webhook' AND step % 60 = 0 THEN 70 ELSE 0 END AS jobs
          FROM demo.actors) AS arrivals,
         generate_series(1, jobs);
END;

CREATE PROCEDURE demo.lead() LANGUAGE sql BEGIN ATOMIC
    INSERT INTO maintenance_leader (worker_id)
    VALUES (demo.some_worker('maintenance'))
    ON CONFLICT (singleton) DO UPDATE SET last_seen_at = now();
    UPDATE jobs SET status = 'pending'
    WHERE status = 'scheduled' AND scheduled_at <= now() AND priority >= 0;
    WITH fired AS (
        UPDATE cron_schedules AS schedule
        SET last_fired_at = now(), next_fire_at = date_bin(period, now(), next_fire_at) + period
        FROM demo.schedules AS plan
        WHERE plan.id = schedule.id AND next_fire_at <= now()
        RETURNING schedule.id, schedule.actor
    )
    INSERT INTO jobs (actor, queue, metadata)
    SELECT actor, queue, jsonb_build_object('cron_schedule_id', id)
    FROM fired JOIN demo.actors USING (actor);
END;

CREATE PROCEDURE demo.finish() LANGUAGE sql BEGIN ATOMIC
    WITH ending AS (
        SELECT id, CASE WHEN random() < failing THEN demo.error_class(actor) END AS class
        FROM jobs JOIN demo.actors USING (actor)
        WHERE status = 'running' AND (payload->>'ends_at')::timestamptz <= now()
    ),
    ended AS (
        UPDATE jobs
        SET status = CASE WHEN class IS NULL THEN 'succeeded' ELSE 'failed' END::job_status,
            finished_at = now(), error_class = class, error_message = demo.error_message(class)
        FROM ending WHERE ending.id = jobs.id
        RETURNING jobs.id, started_at, status, error_class, error_message, locked_by_worker
    )
    INSERT INTO job_attempts
    SELECT id, 1, started_at, now(), status, error_class, error_message,
           date_part('epoch', now() - started_at) * 1000, (SELECT id FROM workers WHERE id = locked_by_worker)
    FROM ended;
END;

CREATE PROCEDURE demo.claim() LANGUAGE sql BEGIN ATOMIC
    UPDATE jobs
    SET status = 'running', attempt = 1, started_at = now(),
        locked_by_worker = demo.some_worker(jobs.queue),
        payload = jsonb_build_object('ends_at', now() + demo.around(run_s))
    FROM demo.actors AS actor,
         LATERAL (SELECT id FROM jobs
                  WHERE jobs.actor = actor.actor AND status = 'pending' AND priority >= 0
                  ORDER BY scheduled_at
                  LIMIT greatest(coalesce(cap, CASE actor.actor WHEN 'tick' THEN 1 ELSE 8 END)
                                 - (SELECT count(*) FROM jobs
                                    WHERE jobs.actor = actor.actor AND status = 'running'), 0)
                 ) AS claimed
    WHERE jobs.id = claimed.id AND EXISTS (SELECT FROM workers WHERE actor.queue = ANY (queues));
END;

CREATE PROCEDURE demo.beat() LANGUAGE sql BEGIN ATOMIC
    UPDATE workers SET last_seen_at = now()
    WHERE last_seen_at < now() - interval '5 seconds' * (1 + random());
    UPDATE jobs SET last_heartbeat_at = now(), lock_expires_at = now() + interval '1 minute'
    WHERE status = 'running' AND payload ? 'ends_at'
      AND coalesce(last_heartbeat_at < now() - interval '10 seconds', true);
END;

CREATE PROCEDURE demo.simulate() LANGUAGE plpgsql AS $$
BEGIN
    SET search_path = taskq;
    FOR step IN 0..2000000000 LOOP
        CALL demo.enqueue(step);
        -- For one minute in ten there is no leader.
        IF step % 600 BETWEEN 300 AND 360 THEN
            DELETE FROM maintenance_leader;
        ELSE
            CALL demo.lead();
        END IF;
        CALL demo.finish();
        CALL demo.claim();
        CALL demo.beat();
        -- A worker restarts under a new id.
        WITH gone AS (
            DELETE FROM workers
            WHERE step % 90 = 20 AND id = (SELECT id FROM workers WHERE hostname = 'web-1' ORDER BY pid DESC LIMIT 1)
            RETURNING *
        )
        INSERT INTO workers (hostname, pid, worker_label, queues, metadata)
        SELECT hostname, pid + 1, worker_label, queues, metadata FROM gone;
        COMMIT;
        PERFORM pg_sleep(1);
        COMMIT; -- so that now() is after the sleep
    END LOOP;
END
$$;
