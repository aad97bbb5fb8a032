-- Each bucket's fingerprint and cron fires: all that is needed of the prior window.
WITH {>slice}
SELECT number, fires.*
FROM {>buckets},
     LATERAL (SELECT count(*), sum(finished_at - $1),
                     string_agg({>packed_fire}, '') FILTER (WHERE {>is_fire} AND {>terminal})
              FROM (SELECT finished_at, created_at, status, metadata, actor, identity_key, tags
                    FROM ({>finished_jobs}) AS job
                    WHERE finished_at BETWEEN first AND last LIMIT $4) AS job) AS fires
