-- The names of the workers, for the ids that a scan finds.
SELECT id, hostname::text, pid::int8 FROM {schema}.workers
