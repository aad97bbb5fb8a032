-- The dead rows of schema $1's jobs, and what has held back vacuum for the most transactions.
-- Another role's start time is null unless this one has pg_read_all_stats.
WITH holders (kind, name, role, application, since, transactions) AS (
    SELECT 'backend', pid::text, usename::text, application_name, xact_start,
           greatest(age(backend_xmin), age(backend_xid))
    FROM pg_stat_activity
    WHERE pid <> pg_backend_pid() AND usesysid IS NOT NULL
      AND coalesce(datname = current_database(), true)
    UNION ALL
    SELECT 'slot', slot_name::text, NULL, NULL, NULL, age(xmin) FROM pg_replication_slots
    UNION ALL
    SELECT 'prepared', gid, owner::text, NULL, prepared, age(transaction)
    FROM pg_prepared_xacts WHERE database = current_database()
)
SELECT pg_stat_get_dead_tuples(jobs), pg_stat_get_live_tuples(jobs),
       greatest(pg_stat_get_last_vacuum_time(jobs), pg_stat_get_last_autovacuum_time(jobs)),
       kind, name, role, application, since, transactions::int8
FROM holders,
     (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE n.nspname = $1 AND c.relname = 'jobs') AS ledger (jobs)
WHERE transactions > 0
ORDER BY transactions DESC, since
LIMIT 1
