-- Finished jobs, packed by series: the server does no sorting and no binning.
WITH {>slice}
SELECT queue::text, actor::text, deferred, status, started_at IS NOT NULL,
       CASE WHEN status NOT IN ('succeeded', 'cancelled') THEN error_class::text END,
       -- finish, wait in seconds or NaN, and for a failure its id
       string_agg(timestamptz_send(finished_at) || CASE
           WHEN status IN ('succeeded', 'cancelled') THEN {>packed_wait}
           ELSE {>packed_wait} || uuid_send(id) END, ''),
       string_agg({>packed_fire}, '') FILTER (WHERE metadata ? 'cron_schedule_id')
FROM (SELECT queue, actor, deferred, status, id, error_class, metadata, created_at, scheduled_at,
             started_at, finished_at
      FROM ({>finished_jobs}) AS job LIMIT $4) AS job
GROUP BY 1, 2, 3, 4, 5, 6
