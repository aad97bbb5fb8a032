-- The reservation buckets that have no free slot, and the actors that hold them. $1 is a row limit.
-- A keyed bucket blocks no claim, and nor does a slot whose lease has expired.
SELECT {reservation_slots.bucket_name}::text, count(*),
       array_agg(DISTINCT (SELECT actor::text FROM {schema}.jobs WHERE id = job_id))
FROM {schema}.reservation_slots
WHERE NOT {reservation_slots.keyed|false}
GROUP BY 1
HAVING bool_and({reservation_slots.job_id} IS NOT NULL
                AND coalesce({reservation_slots.lease_expires_at|NULL} >= now(), true))
LIMIT $1
