-- The schemas that hold a ledger.
SELECT n.nspname::text
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relname IN ('jobs', 'job_attempts', 'actor_config')
GROUP BY n.nspname
HAVING bool_or(c.relname = 'jobs') AND count(*) > 1
ORDER BY 1
