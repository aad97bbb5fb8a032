-- Some finish before $1, in either tier. Without one, the history starts later than that.
SELECT coalesce(
    (SELECT max(finished_at) FROM {schema}.jobs_archive WHERE finished_at < $1::timestamptz),
    (SELECT finished_at FROM {schema}.jobs WHERE {>terminal} AND finished_at < $1 LIMIT 1))
