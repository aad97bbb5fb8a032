-- Whether $1 is an actor, and up to $4 jobs whose id lies from $2 to $3 and that have $1 as a tag. The
-- latter is null unless schema $5 has indexes to find them.
SELECT EXISTS (SELECT FROM {schema}.actor_config WHERE actor = $1::text),
       ARRAY(SELECT id::text FROM {schema}.jobs WHERE id BETWEEN $2::uuid AND $3::uuid
             UNION ALL
             SELECT id::text FROM {schema}.jobs_archive WHERE $2 <= $3 AND id BETWEEN $2 AND $3
             LIMIT $4),
       CASE WHEN (SELECT count(DISTINCT c.oid) = 2
                  FROM pg_class c JOIN pg_index i ON i.indrelid = c.oid AND i.indisvalid
                  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
                  WHERE c.relnamespace = to_regnamespace(quote_ident($5))
                    AND c.relname IN ('jobs', 'jobs_archive') AND a.attname = 'tags')
       THEN ARRAY(SELECT id::text FROM {schema}.jobs WHERE {jobs.tags?tags @> ARRAY[$1]|false}
                  UNION ALL
                  SELECT id::text FROM {schema}.jobs_archive WHERE {jobs_archive.tags?tags @> ARRAY[$1]|false}
                  LIMIT $4) END
