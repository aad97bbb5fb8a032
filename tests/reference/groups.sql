-- Groups, written plainly. The psql variables: from, to, now, first, second and condition.
WITH attempt AS (
    SELECT DISTINCT ON (job_id) job_id, worker_id
    FROM (SELECT job_id, attempt, worker_id FROM job_attempts
          UNION ALL SELECT job_id, attempt, worker_id FROM job_attempts_archive) AS attempt
    ORDER BY job_id, attempt DESC
),
job AS (
    SELECT job.*, nullif(fairness_key, '') AS tenant, error_class AS error, hostname AS host,
           coalesce(hostname || ':' || pid, held.id::text) AS worker,
           status > 'running' AS is_finished,
           extract(epoch FROM CASE WHEN status = 'pending' THEN :'now'
                                   WHEN status = 'running' THEN coalesce(job.started_at, :'now')
                                   ELSE coalesce(job.started_at, finished_at) END - scheduled_at) AS wait,
           CASE WHEN status > 'running' THEN extract(epoch FROM finished_at - job.started_at) END AS run
    FROM (SELECT * FROM jobs UNION ALL SELECT * FROM jobs_archive) AS job
    LEFT JOIN attempt ON job_id = job.id
    CROSS JOIN LATERAL (SELECT coalesce(locked_by_worker, worker_id) AS id) AS held
    LEFT JOIN workers ON workers.id = held.id
    WHERE status > 'running' AND finished_at >= :'from' AND finished_at < :'to'
       OR :'to' = :'now' AND (status = 'running' OR status = 'pending' AND scheduled_at <= :'now')
),
chosen AS (SELECT * FROM job WHERE :condition)
SELECT coalesce(json_agg(groups), '[]')
FROM (SELECT jsonb_build_object(:'first', :first, :'second', :second) AS by,
             CASE WHEN :'to' = :'now' THEN count(*) FILTER (WHERE status = 'pending') END AS due,
             max(wait) FILTER (WHERE status = 'pending') AS oldest_due_s,
             CASE WHEN :'to' = :'now' THEN count(*) FILTER (WHERE status = 'running') END AS running,
             count(*) FILTER (WHERE is_finished) AS finished,
             count(*) FILTER (WHERE status IN ('failed', 'crashed', 'abandoned')) AS failed,
             count(*) FILTER (WHERE wait > 60) AS late,
             coalesce(sum(run), 0) AS run_s,
             coalesce(sum(run), 0) / (SELECT nullif(sum(run), 0) FROM chosen) AS run_share,
             percentile_cont(0.95) WITHIN GROUP (ORDER BY wait) FILTER (WHERE run IS NOT NULL) AS p95_wait_s,
             percentile_cont(0.95) WITHIN GROUP (ORDER BY run) AS p95_run_s
      FROM chosen
      LEFT JOIN LATERAL (SELECT DISTINCT tag FROM unnest(tags) AS tag
                         WHERE tag <> '' AND 'tag' IN (:'first', :'second')) AS tagged ON true
      GROUP BY 1) AS groups
