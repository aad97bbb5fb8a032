-- Part of job.sql: the columns that only a job's own page has.
{jobs_archive.last_heartbeat_at?{jobs.last_heartbeat_at|NULL}|NULL}::timestamptz AS last_heartbeat_at,
{jobs_archive.lock_expires_at?{jobs.lock_expires_at|NULL}|NULL}::timestamptz AS lock_expires_at,
{jobs_archive.schedule_to_close?{jobs.schedule_to_close|NULL}|NULL}::timestamptz AS schedule_to_close,
{jobs_archive.start_to_close?{jobs.start_to_close|NULL}|NULL}::interval AS start_to_close,
{jobs_archive.cancel_phase?{jobs.cancel_phase|NULL}|NULL}::int8 AS cancel_phase,
{jobs_archive.cancel_requested_at?{jobs.cancel_requested_at|NULL}|NULL}::timestamptz AS cancel_requested_at,
{jobs_archive.identity_key?{jobs.identity_key|NULL}|NULL}::text AS identity_key,
{jobs_archive.trace_id?{jobs.trace_id|NULL}|NULL}::text AS trace_id,
{jobs_archive.progress_seq?{jobs.progress_seq|NULL}|NULL}::int8 AS progress_seq,
{jobs_archive.snooze_count?{jobs.snooze_count|NULL}|NULL}::int8 AS snooze_count,
{jobs_archive.rate_limit_blocked_count?{jobs.rate_limit_blocked_count|NULL}|NULL}::int8 AS rate_limit_blocked_count,
{jobs_archive.deps_pending?{jobs.deps_pending|NULL}|NULL}::int8 AS deps_pending,
{jobs_archive.step_key?{jobs.step_key|NULL}|NULL}::text AS step_key
