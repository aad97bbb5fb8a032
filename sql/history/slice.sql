-- Part of every statement that reads a slice of history. It only gives the parameters their types.
-- $1 and $2 are the first and last instants, and $3 the starts of the slice's buckets. $4 is a row
-- limit. $5 and $6 belong to archived_attempts.sql, and $7 and $8 to busy_read.sql.
parameters AS (
    SELECT $1::timestamptz, $2::timestamptz, $3::timestamptz[], $4::int8, $5::timestamptz, $6::int8,
           $7::timestamptz, $8::bool
)
