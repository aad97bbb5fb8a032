-- Part of other statements: the tries at "job" that began before it last came due. A retry rewrites a
-- job's times, and only a newer TaskQ keeps when each try came due. The bound on started_at spares the
-- chunks of an archive that is partitioned by it.
SELECT *
FROM (SELECT NULL::timestamptz AS due_at, NULL::timestamptz AS started_at, NULL::timestamptz AS finished_at
      {job_attempts.due_at?
      UNION ALL
      SELECT due_at, started_at, finished_at FROM {schema}.job_attempts WHERE NOT job.archived AND job_id = job.job_id|}
      {job_attempts_archive.due_at?
      UNION ALL
      SELECT due_at, started_at, finished_at FROM {schema}.job_attempts_archive
      WHERE job.archived AND job_id = job.job_id AND started_at >= job.created_at - interval '24 hours'|}) AS try
WHERE isfinite(try.due_at) AND try.due_at <= try.started_at AND try.started_at < job.scheduled_at
