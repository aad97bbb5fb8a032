-- Part of jobs_read.sql. Subtracting an infinite time is an error before PostgreSQL 17.
float8send(CASE WHEN isfinite(started_at) AND isfinite(scheduled_at)
                THEN date_part('epoch', started_at - scheduled_at) ELSE 'NaN' END)
