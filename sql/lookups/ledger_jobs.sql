-- Part of other statements: both tiers, in a form whose indexes the planner can merge in order.
(SELECT id, actor, queue, status, error_class, created_at, started_at, finished_at, metadata
 FROM {schema}.jobs
 UNION ALL
 SELECT id, actor, queue, status, error_class, created_at, started_at, finished_at, metadata
 FROM {schema}.jobs_archive)
