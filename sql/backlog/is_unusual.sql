-- Part of other statements. Most waiting jobs have no metadata, no past and no identity.
(pg_column_size(metadata) > 8 OR {jobs.attempt|0} > 0 OR {jobs.identity_key|NULL} IS NOT NULL
 OR {jobs.deps_pending|0} > 0 OR {jobs.snooze_count|0} > 0 OR {jobs.rate_limit_blocked_count|0} > 0)
