-- A ledger with the columns and indexes that taskq-top relies on, for the demo and the tests.
-- Run with psql; the variable "schema" names it.
CREATE SCHEMA :"schema";
SET search_path = :"schema";

CREATE TYPE job_status AS ENUM (
    'pending', 'scheduled', 'running', 'succeeded', 'failed', 'cancelled', 'crashed', 'abandoned'
);

-- A UUIDv7, as TaskQ makes for a job that it enqueues at that time.
CREATE FUNCTION job_id_at(created_at timestamptz) RETURNS uuid LANGUAGE sql
RETURN (lpad(to_hex(floor(date_part('epoch', created_at) * 1000)::int8), 12, '0') || '7'
        || substr(gen_random_uuid()::text, 16))::uuid;

CREATE TABLE jobs (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    actor text NOT NULL,
    queue text NOT NULL,
    payload jsonb NOT NULL DEFAULT '{}', -- never read; gives rows a true width
    status job_status NOT NULL DEFAULT 'pending',
    priority smallint NOT NULL DEFAULT 0,
    attempt smallint NOT NULL DEFAULT 0,
    max_attempts smallint NOT NULL DEFAULT 3,
    created_at timestamptz NOT NULL DEFAULT now(),
    scheduled_at timestamptz DEFAULT now(),
    started_at timestamptz,
    finished_at timestamptz,
    locked_by_worker uuid,
    lock_expires_at timestamptz,
    last_heartbeat_at timestamptz,
    cancel_phase smallint NOT NULL DEFAULT 0,
    error_class text,
    error_message text,
    metadata jsonb NOT NULL DEFAULT '{}',
    snooze_count integer NOT NULL DEFAULT 0,
    rate_limit_blocked_count integer NOT NULL DEFAULT 0,
    assignment_routed boolean NOT NULL DEFAULT false,
    cancel_requested_at timestamptz,
    schedule_to_close timestamptz,
    start_to_close interval,
    identity_key text,
    fairness_key text,
    tags text[] NOT NULL DEFAULT '{}',
    trace_id text,
    progress_seq integer NOT NULL DEFAULT 0,
    deps_pending integer NOT NULL DEFAULT 0,
    step_key text
);
CREATE TABLE jobs_archive (LIKE jobs INCLUDING DEFAULTS, PRIMARY KEY (id));

CREATE INDEX jobs_dispatch_idx ON jobs (queue, priority DESC, scheduled_at) WHERE status = 'pending';
CREATE INDEX jobs_wake_idx ON jobs (scheduled_at) WHERE status = 'scheduled';
CREATE INDEX jobs_actor_waiting_idx ON jobs (actor) WHERE status IN ('pending', 'scheduled');
CREATE INDEX jobs_actor_running_idx ON jobs (actor) WHERE status = 'running';
CREATE INDEX jobs_worker_running_idx ON jobs (locked_by_worker) WHERE status = 'running';
CREATE INDEX jobs_metadata_idx ON jobs USING gin (metadata jsonb_path_ops);
CREATE INDEX jobs_finished_idx ON jobs (status, finished_at) INCLUDE (id);
CREATE INDEX jobs_archive_finished_idx ON jobs_archive (finished_at);

CREATE TABLE job_attempts (
    job_id uuid NOT NULL,
    attempt smallint NOT NULL,
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    outcome text,
    error_class text,
    error_message text,
    duration_ms integer,
    worker_id uuid,
    due_at timestamptz,
    PRIMARY KEY (job_id, attempt)
);
CREATE TABLE job_attempts_archive (LIKE job_attempts, PRIMARY KEY (job_id, attempt));

CREATE INDEX job_attempts_started_idx ON job_attempts (started_at);
CREATE INDEX job_attempts_outcome_idx ON job_attempts (outcome, finished_at);

CREATE TABLE job_events (
    id bigserial PRIMARY KEY,
    job_id uuid NOT NULL,
    occurred_at timestamptz NOT NULL DEFAULT now(),
    kind text NOT NULL,
    detail jsonb NOT NULL DEFAULT '{}'
);
CREATE INDEX job_events_job_idx ON job_events (job_id, occurred_at);

CREATE TABLE reservation_slots (
    bucket_name text NOT NULL,
    slot_index integer NOT NULL,
    job_id uuid,
    held_by_worker_id uuid,
    acquired_at timestamptz,
    lease_expires_at timestamptz,
    PRIMARY KEY (bucket_name, slot_index)
);

CREATE TABLE workers (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    hostname text NOT NULL,
    pid integer NOT NULL,
    worker_label text,
    queues text[] NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    last_seen_at timestamptz NOT NULL DEFAULT now(),
    metadata jsonb NOT NULL DEFAULT '{}'
);
CREATE INDEX workers_last_seen_idx ON workers (last_seen_at);
ALTER TABLE job_attempts ADD FOREIGN KEY (worker_id) REFERENCES workers ON DELETE SET NULL;

CREATE TABLE actor_config (
    actor text PRIMARY KEY,
    queue text NOT NULL,
    max_concurrent integer,
    max_pending integer
);

CREATE TABLE queues (
    name text PRIMARY KEY,
    mode text NOT NULL DEFAULT 'strict_fifo',
    max_concurrent integer
);

CREATE TABLE cron_schedules (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    actor text NOT NULL,
    name text NOT NULL DEFAULT '',
    cron_expr text NOT NULL,
    timezone text NOT NULL DEFAULT 'UTC',
    dst_strategy text NOT NULL DEFAULT 'skip' CHECK (dst_strategy IN ('skip', 'firstof', 'allof')),
    enabled boolean NOT NULL DEFAULT true,
    disabled_by text CHECK (disabled_by IN ('auto', 'operator')),
    next_fire_at timestamptz NOT NULL,
    last_fired_at timestamptz,
    last_fire_error text,
    consecutive_failures integer NOT NULL DEFAULT 0
);

CREATE TABLE maintenance_leader (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    worker_id uuid NOT NULL,
    elected_at timestamptz NOT NULL DEFAULT now(),
    last_seen_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz
);
