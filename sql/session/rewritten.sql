-- The tables of schema $1 that were rewritten or replaced since the transaction began. To its
-- snapshot they would have looked empty. The functions see the present, and pg_class the snapshot.
SELECT relname
FROM pg_class
WHERE relnamespace = to_regnamespace(quote_ident($1)) AND relname IN ({>table_names})
  AND pg_relation_filenode(to_regclass(format('%I.%I', $1, relname))) IS DISTINCT FROM nullif(relfilenode, 0)
