-- Part of other statements: the slice's buckets. A walk of the index for each costs half of what one
-- walk does that has to sort its rows into them.
(SELECT number::int4, first, coalesce($3[number + 1] - interval '1 microsecond', $2) AS last
 FROM unnest($3) WITH ORDINALITY AS bucket (first, number)) AS bucket
