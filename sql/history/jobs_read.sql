-- The finished jobs of a slice.
WITH {>slice},
job AS (
    SELECT queue, actor, deferred, status, attempt, job_id, metadata, created_at, scheduled_at, started_at,
           {release.old?identity_key, tags,|} finished_at, progress, is_root, error_class, {>may_be_interrupted} AS interrupted,
           archived AND $9 AS archived
    FROM ({>finished_jobs}) AS job WHERE actor <> ALL ($13) LIMIT $4
)
{>packed_jobs}
