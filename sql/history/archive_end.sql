-- When the newest archived job finished, unless that was before $1. A slice after it leaves out both
-- archives, which with many chunks are dearer to plan than the rest is to run.
SELECT max(finished_at) FROM {schema}.jobs_archive WHERE finished_at >= $1::timestamptz
