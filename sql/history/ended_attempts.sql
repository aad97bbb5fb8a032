-- Part of other statements: the attempts that ended in the slice, "archived_attempts" among them. The
-- index starts with the outcome, which is free text, so its values are found first by skipping
-- from one to the next.
outcomes (outcome) AS (
    SELECT min(outcome) FROM {schema}.job_attempts
    UNION ALL
    SELECT (SELECT min(outcome) FROM {schema}.job_attempts WHERE outcome > previous.outcome)
    FROM outcomes AS previous
    WHERE previous.outcome IS NOT NULL
),
ended_attempts AS NOT MATERIALIZED (
    SELECT *
    FROM (SELECT job_id, {job_attempts.attempt|1} AS number, started_at, finished_at, outcome, error_class, duration_ms, worker_id
          FROM {schema}.job_attempts WHERE outcome = ANY (ARRAY(SELECT outcome FROM outcomes))
          UNION ALL
          SELECT job_id, {job_attempts.attempt|1} AS number, started_at, finished_at, outcome, error_class, duration_ms, worker_id
          FROM {schema}.job_attempts WHERE outcome IS NULL
          UNION ALL
          SELECT * FROM archived_attempts) AS attempt
    WHERE finished_at BETWEEN $1 AND $2
)
