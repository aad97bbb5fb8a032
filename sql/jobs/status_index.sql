-- Part of other statements, which add the schema: the index on jobs (status, finished_at), if there is one.
SELECT FROM pg_namespace n
JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = 'jobs'
JOIN pg_index i ON i.indrelid = c.oid AND i.indisvalid
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0] AND a.attname = 'status'
JOIN pg_attribute b ON b.attrelid = c.oid AND b.attnum = i.indkey[1]
WHERE b.attname = 'finished_at'
