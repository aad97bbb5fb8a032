-- The instant of this refresh, and the shape that schema $1 has now. It takes no lock on the ledger.
WITH tables AS (
    SELECT c.oid, c.relname, c.relfilenode, c.relpages, has_table_privilege(c.oid, 'SELECT') AS granted
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = $1
      AND c.relname IN ({>table_names})
),
columns AS (
    -- The release goes by the columns that exist, whether or not they are granted.
    SELECT ' ' || string_agg(name, ' ') FILTER (WHERE granted)
               || CASE WHEN bool_or(name = 'jobs.snooze_count') THEN ' ' ELSE ' release.old ' END AS readable,
           ' ' || string_agg(name, ' ') FILTER (WHERE NOT granted) || ' ' AS withheld
    FROM (SELECT t.relname || '.' || a.attname AS name,
                 t.granted OR has_column_privilege(t.oid, a.attnum, 'SELECT') AS granted
          FROM tables t JOIN pg_attribute a ON a.attrelid = t.oid AND NOT a.attisdropped
          WHERE a.attnum > 0 OR a.attname = 'xmin' AND t.granted) AS attribute
)
SELECT clock_timestamp(),
       current_database()::text,
       pg_is_in_recovery(),
       (SELECT bool_or(relname = 'jobs') AND bool_or(relname IN ('job_attempts', 'actor_config'))
        FROM tables),
       (SELECT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = $1),
       readable,
       withheld,
       -- Changes with the database, and when a table of history is replaced, emptied or rewritten.
       (SELECT (SELECT oid::int8 FROM pg_database WHERE datname = current_database()) * 65537
               + sum(oid::int8 + relfilenode::int8)::int8
        FROM tables WHERE relname LIKE 'job%' AND relname <> 'job_events'),
       (SELECT (t.relpages + coalesce((SELECT sum(c.relpages) FROM pg_inherits i
                                       JOIN pg_class c ON c.oid = i.inhrelid
                                       WHERE i.inhparent = t.oid), 0))::int8
        FROM tables t WHERE relname = 'job_attempts_archive'),
       -- The rest of this round trip was spent on the network.
       clock_timestamp() - transaction_timestamp()
FROM columns
