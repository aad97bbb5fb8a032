-- The jobs of both tiers that finished from $2 to $3, as far as they are in part $7 of $6 by their id.
-- It stops after $4 of them, whether or not they pass the filter $1, which bounds its work.
SELECT {>scan_outputs}, NULL::bool[]
FROM (SELECT *, finished_at AS at, {>job_where} AS matches
      FROM (SELECT {>scan_columns}, locked_by_worker, false AS archived FROM {schema}.jobs
            UNION ALL
            SELECT {>scan_columns}, {jobs_archive.locked_by_worker|NULL::uuid}, true FROM {schema}.jobs_archive) AS job
      WHERE {>terminal} AND finished_at BETWEEN $2::timestamptz AND $3::timestamptz
        AND ($6::int4 = 1 OR (uuid_hash(id) & 2147483647) % $6 = $7::int4)
      LIMIT $4::int4) AS job
