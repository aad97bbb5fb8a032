-- The last error message of job $1. It is read only when the user asks for it.
SELECT left(error_message::text, 4000)
FROM (SELECT error_message, attempt::int, 0 FROM {schema}.job_attempts WHERE job_id = $1::uuid
      UNION ALL
      SELECT error_message, attempt, 0 FROM {schema}.job_attempts_archive WHERE job_id = $1
      UNION ALL
      SELECT error_message, attempt, 1 FROM {schema}.jobs WHERE id = $1
      UNION ALL
      SELECT error_message, attempt, 1 FROM {schema}.jobs_archive WHERE id = $1
     ) AS found (error_message, attempt, is_final)
WHERE error_message IS NOT NULL
ORDER BY attempt DESC, is_final DESC
LIMIT 1
