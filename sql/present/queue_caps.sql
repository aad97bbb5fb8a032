-- $1 is a row limit.
SELECT name::text, {queues.max_concurrent|NULL}::int8
FROM {schema}.queues
WHERE {queues.max_concurrent|NULL} IS NOT NULL
LIMIT $1
