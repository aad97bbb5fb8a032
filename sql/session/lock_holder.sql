-- Who holds, or else waits for, a lock that keeps us out of schema $1. Another role's start is
-- null without pg_read_all_stats. Its statement is never read, as it can hold user data.
SELECT c.relname::text, l.granted, l.pid::int8, a.usename::text, nullif(a.application_name, ''), a.xact_start
FROM pg_locks l
JOIN pg_class c ON c.oid = l.relation AND c.relnamespace = to_regnamespace(quote_ident($1))
LEFT JOIN pg_stat_activity a ON a.pid = l.pid
WHERE l.mode = 'AccessExclusiveLock'
  AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
ORDER BY c.relname <> 'jobs', NOT l.granted, c.relkind = 'i'
LIMIT 1
