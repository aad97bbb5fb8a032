-- Part of last_fires.sql.
number, id, status, finished_at, error_class, metadata ? 'cron_schedule_id' AS is_stamped,
abs(extract(epoch FROM created_at - at)) AS distance
