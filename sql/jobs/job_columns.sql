-- Part of other statements: what is read of a job, in either tier.
id, queue, actor, status, attempt, created_at, scheduled_at, started_at, finished_at, error_class, metadata,
{jobs_archive.max_attempts?{jobs.max_attempts|NULL}|NULL}::int2 AS max_attempts,
{jobs_archive.priority?{jobs.priority|NULL}|NULL}::int2 AS priority,
{jobs_archive.locked_by_worker?locked_by_worker|NULL}::uuid AS locked_by_worker,
{jobs_archive.tags?{jobs.tags|NULL}|NULL}::text[] AS tags,
{jobs_archive.fairness_key?{jobs.fairness_key|NULL}|NULL}::text AS fairness_key,
{jobs_archive.assignment_routed?{jobs.assignment_routed|false}|false} AS routed
