-- As scan_finished.sql, for the jobs that are due or running at $8, by when they came due. If $9, it
-- also takes those that wait for a retry. The last column marks workflow rows that no worker can take.
WITH open AS NOT MATERIALIZED (
    SELECT {>scan_columns}, locked_by_worker, false AS archived,
           {jobs.deps_pending|0} > 0 OR metadata ? 'hold' OR {jobs.step_key?step_key = '__flow__'|false} AS is_blocked
    FROM {schema}.jobs
)
SELECT {>scan_outputs}, array_agg(is_blocked)
FROM (SELECT *, true AS matches
      FROM (SELECT *, scheduled_at AS at FROM open WHERE status = 'pending'
            UNION ALL
            SELECT *, $8::timestamptz FROM open WHERE status = 'running'
            UNION ALL
            SELECT *, $8 FROM open WHERE $9::bool AND status = 'scheduled' AND error_class IS NOT NULL) AS job
      WHERE at BETWEEN $2::timestamptz AND $3::timestamptz AND {>job_where}
        AND ($6::int4 = 1 OR (uuid_hash(id) & 2147483647) % $6 = $7::int4)
      LIMIT $4::int4) AS job
