-- Part of other statements: whether "job" passes the filter in $1, which ledger/job_where.c writes.
-- The planner drops each line whose member is absent, so that only what was asked for costs anything.
-- "job" needs id, queue, actor, fairness_key, tags, error_class, priority, status, started_at,
-- attempt, locked_by_worker and archived.
(($1::jsonb->>'queue' IS NULL OR job.queue = $1->>'queue')
 AND ($1->>'actor' IS NULL OR job.actor = $1->>'actor')
 AND ($1->>'tenant' IS NULL OR job.fairness_key = $1->>'tenant')
 AND ($1->>'tag' IS NULL OR job.tags @> ARRAY[$1->>'tag'])
 AND ($1->>'queue~' IS NULL OR job.queue ~ ($1->>'queue~'))
 AND ($1->>'actor~' IS NULL OR job.actor ~ ($1->>'actor~'))
 AND ($1->>'tenant~' IS NULL OR coalesce(job.fairness_key, '') ~ ($1->>'tenant~'))
 AND ($1->>'error~' IS NULL OR coalesce(job.error_class, '') ~ ($1->>'error~'))
 AND ($1->>'priority~' IS NULL OR coalesce(job.priority::text, '') ~ ($1->>'priority~'))
 AND ($1->>'status~' IS NULL OR job.status::text ~ ($1->>'status~'))
 AND ($1->>'tag~' IS NULL OR
      (SELECT bool_and(EXISTS (
           SELECT FROM unnest(coalesce(nullif(array_remove(array_remove(job.tags, NULL), ''), '{}'), '{""}')) AS tag
           WHERE tag ~ pattern))
       FROM jsonb_array_elements_text($1->'tag~') AS pattern))
 AND ($1->>'host~' IS NULL OR
      coalesce((SELECT w.hostname FROM {schema}.workers w WHERE w.id = {>job_worker}), '') ~ ($1->>'host~'))
 AND ($1->>'worker~' IS NULL OR
      (SELECT coalesce(held.id::text, '') ~ ($1->>'worker~')
              OR coalesce((SELECT w.hostname || ':' || w.pid FROM {schema}.workers w WHERE w.id = held.id)
                          ~ ($1->>'worker~'), false)
       FROM (SELECT {>job_worker} AS id OFFSET 0) AS held)))
