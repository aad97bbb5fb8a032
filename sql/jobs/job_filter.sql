-- Part of every walk through the jobs. It only gives the parameters their types. A job must have a
-- status in $1 and at least $2 attempts, and match each of these that is not empty: queue $3, actor $4,
-- worker $5, tag $6, error class $7, and $8 as any of actor, tag and error class. The walk starts after
-- the job with time $9, id $10, queue $11 and priority $12, and $13 is the schema. $14 is a list of ids.
parameters AS (
    SELECT $1::text[], $2::int, $3::text, $4::text, $5::text, $6::text, $7::text, $8::text,
           $9::timestamptz, $10::uuid, $11::text, $12::int, $13::text, $14::uuid[]
)
