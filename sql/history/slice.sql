-- Part of every statement that reads a slice of history. It only gives the parameters their types.
--   $1, $2    the first and last instants       $7, $8    see busy_read.sql
--   $3        the starts of the buckets         $9        false if the archive has nothing for it
--   $4        a row limit                       $10, $11  see in_part.sql
--   $5, $6    see archived_attempts.sql         $12       whether it goes by started_at
--                                               $13       the actors that it leaves out
parameters AS (
    SELECT $1::timestamptz, $2::timestamptz, $3::timestamptz[], $4::int8, $5::timestamptz, $6::int8,
           $7::timestamptz, $8::bool, $9::bool, $10::int4, $11::int4, $12::bool, $13::text[]
)
