-- $1 is a row limit.
SELECT actor::text, queue::text, max_concurrent::int8, {actor_config.max_pending|NULL}::int8,
       {actor_config.xmin?age(xmin)|NULL}::int8
FROM {schema}.actor_config
LIMIT $1
