-- Each bucket's fingerprint.
WITH RECURSIVE {>slice}, {>archived_attempts}, {>ended_attempts}
SELECT width_bucket(finished_at, $3), count(*), sum(finished_at - $1)
FROM ended_attempts
GROUP BY 1
