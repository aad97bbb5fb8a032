-- $1 is the statement timeout in milliseconds. Every setting ends with the transaction, so none
-- reaches another client of a pooler. Sequential scans and sorts are ruled out because each
-- statement is written for an index and a hash, whatever the statistics say.
SELECT pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
       pg_catalog.set_config('statement_timeout', $1, true),
       pg_catalog.set_config('lock_timeout', '100ms', true),
       pg_catalog.set_config('idle_in_transaction_session_timeout', '10s', true),
       pg_catalog.set_config('jit', 'off', true),
       pg_catalog.set_config('max_parallel_workers_per_gather', '0', true),
       pg_catalog.set_config('enable_seqscan', 'off', true),
       pg_catalog.set_config('enable_sort', 'off', true),
       pg_catalog.set_config('work_mem', '64MB', true),
       -- A policy that hides rows is then an error, where it would have given zeros.
       pg_catalog.set_config('row_security', 'off', true),
       -- A SQL_ASCII database would fail a whole statement over one byte that is not UTF-8.
       pg_catalog.set_config('client_encoding',
           CASE pg_catalog.getdatabaseencoding() WHEN 'SQL_ASCII' THEN 'SQL_ASCII' ELSE 'UTF8' END,
           true)
