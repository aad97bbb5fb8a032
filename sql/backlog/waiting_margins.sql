-- The waiting jobs of each actor and the pending ones of each queue, from the indexes alone. One
-- count for each name is half the work of grouping. $1 is a row limit, and queue $2 is left at 0.
WITH RECURSIVE {>lanes},
actors (name) AS (
    SELECT min(actor) FROM {schema}.jobs WHERE status IN ('pending', 'scheduled')
    UNION ALL
    SELECT (SELECT min(actor) FROM {schema}.jobs WHERE status IN ('pending', 'scheduled') AND actor > name)
    FROM actors WHERE name IS NOT NULL
)
SELECT name::text, 0::int8,
       (SELECT count(*) FROM {schema}.jobs WHERE status IN ('pending', 'scheduled') AND actor = name),
       NULL::timestamptz
FROM actors WHERE name IS NOT NULL
UNION ALL
SELECT lane_queue::text, 1,
       CASE WHEN lane_queue = $2::text THEN 0
            ELSE (SELECT count(*) FROM {schema}.jobs WHERE status = 'pending' AND queue = lane_queue) END,
       min(lane_oldest)
FROM lanes GROUP BY lane_queue
LIMIT $1
