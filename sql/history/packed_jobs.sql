-- Part of other statements: the rows of "job", packed by series. The server does no sorting and no
-- binning. Most jobs succeed at their first try and are due at once, so only their times are sent.
SELECT queue::text, actor::text,
       -- One key is much cheaper to hash than seven.
       CASE WHEN has_details THEN
           ARRAY[status::text, CASE WHEN deferred THEN '' END, CASE WHEN started_at IS NOT NULL THEN '' END,
                 CASE WHEN status NOT IN ('succeeded', 'cancelled') THEN error_class::text END,
                 CASE WHEN {>is_retried} THEN (attempt - 1)::text END,
                 CASE WHEN interrupted THEN '' END, CASE WHEN is_root THEN '' END]
       END,
       string_agg(CASE WHEN has_details
                       THEN {>packed_times} || timestamptz_send(created_at) || int4send(progress::int4)
                            || uuid_send(job_id) || CASE WHEN {>is_retried} THEN {>packed_earlier_wait} ELSE '' END
                       ELSE {>packed_times} END, ''),
       string_agg({>packed_fire}, '') FILTER (WHERE {>is_fire})
FROM (SELECT *, status <> 'succeeded' OR deferred OR started_at IS NULL OR attempt > 1 OR progress > 0
                OR is_root OR scheduled_at > created_at + interval '1 second' AS has_details
      FROM job) AS job
GROUP BY 1, 2, 3
