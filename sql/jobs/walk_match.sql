-- Part of every walk: whether "job" passes filter $1, with a status in $2 and at least $3 attempts. Unless
-- they are empty, $4 must be its actor, error class, tenant or tag, and $5 the queue that it is claimed from.
{>job_where} AND job.status = ANY ($2) AND ($3 = 0 OR job.attempt >= $3)
AND ($4 = '' OR $4 IN (job.actor, job.error_class, job.fairness_key) OR $4 = ANY (job.tags))
AND ($5 = '' OR CASE WHEN job.routed THEN job.actor IN (SELECT actor FROM {schema}.actor_config WHERE queue = $5)
                     ELSE job.queue = $5 END)
