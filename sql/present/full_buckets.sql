-- The reservation buckets that have no free slot, and the actors that hold them. $1 is a row limit.
SELECT {reservation_slots.bucket_name}::text, count(*),
       array_agg(DISTINCT (SELECT actor::text FROM {schema}.jobs WHERE id = job_id))
FROM {schema}.reservation_slots
GROUP BY 1
HAVING count({reservation_slots.job_id}) = count(*)
LIMIT $1
