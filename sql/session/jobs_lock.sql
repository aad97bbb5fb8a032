-- Fails if the jobs are locked.
SELECT FROM {schema}.jobs LIMIT 0
