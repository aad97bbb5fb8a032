-- Part of every walk through the jobs. It only gives the parameters their types. $1 to $5 are for
-- walk_match.sql, and $6 and $7 for walk_ranked.sql. The walk starts after the job with rank $8, time $9,
-- id $10, queue $11 and priority $12. $13 is a list of ids. Finished jobs are taken from $9 back to $14.
parameters AS (
    SELECT $1::jsonb, $2::{schema}.job_status[], $3::int, $4::text, $5::text, $6::text, $7::timestamptz,
           $8::float8, $9::timestamptz, $10::uuid, $11::text, $12::int, $13::uuid[], $14::timestamptz
)
