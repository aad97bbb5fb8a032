-- Part of other statements: what a scan may need of a job, in either tier.
id, queue, actor, status, scheduled_at, started_at, finished_at, error_class,
{jobs_archive.attempt?{jobs.attempt|1}|1}::int2 AS attempt,
{jobs_archive.fairness_key?{jobs.fairness_key|NULL}|NULL}::text AS fairness_key,
{jobs_archive.tags?{jobs.tags|NULL}|NULL}::text[] AS tags,
{jobs_archive.priority?{jobs.priority|NULL}|NULL}::int2 AS priority
