-- Part of other statements: a slice as one row, with an array for each column of the jobs that match.
-- Nothing is hashed or sorted, so no number of tenants can make the server use a temporary file.
-- $5 has a bit for each wanted attribute, in the order of model/job_filter.h.
count(*), min(at), (array_agg(at))[(count(*) + 1) / 2], max(at),
array_agg(status) FILTER (WHERE matches),
array_agg(scheduled_at) FILTER (WHERE matches),
array_agg(started_at) FILTER (WHERE matches),
array_agg(finished_at) FILTER (WHERE matches),
CASE WHEN $5::int4 & 1 > 0 THEN array_agg(actor::text) FILTER (WHERE matches) END,
CASE WHEN $5 & 2 > 0 THEN array_agg(queue::text) FILTER (WHERE matches) END,
CASE WHEN $5 & 4 > 0 THEN array_agg(fairness_key) FILTER (WHERE matches) END,
CASE WHEN $5 & 8 > 0 THEN array_agg(array_send(tags)) FILTER (WHERE matches) END,
CASE WHEN $5 & 16 > 0 THEN array_agg(error_class::text) FILTER (WHERE matches) END,
CASE WHEN $5 & 128 > 0 THEN array_agg(priority) FILTER (WHERE matches) END,
CASE WHEN $5 & 96 > 0 THEN array_agg({>job_worker}) FILTER (WHERE matches) END
