-- Part of other statements: the rows of "job", packed by series. The server does no sorting and no
-- binning.
SELECT queue::text, actor::text,
       -- Null for the usual job. One key is much cheaper to hash than four.
       CASE WHEN status <> 'succeeded' OR deferred OR started_at IS NULL OR attempt > 1 THEN
           ARRAY[status::text, CASE WHEN deferred THEN '' END, CASE WHEN started_at IS NOT NULL THEN '' END,
                 CASE WHEN status NOT IN ('succeeded', 'cancelled') THEN error_class::text END,
                 -- On TaskQ 0.2.2 a snooze or a denial raises the attempt too, and is no retry.
                 CASE WHEN attempt > 1 AND NOT metadata ?| ARRAY['awaiting', 'snooze_count']
                      THEN (attempt - 1)::text END]
       END,
       string_agg(CASE WHEN status IN ('succeeded', 'cancelled') THEN {>packed_times}
                       ELSE {>packed_times} || uuid_send(job_id) END, ''),
       string_agg({>packed_fire}, '') FILTER (WHERE {>is_fire})
FROM job
GROUP BY 1, 2, 3
