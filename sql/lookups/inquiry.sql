-- Part of each lookup. It gives their types to the parameters that a lookup does not use.
inquiry (actor, at, span, detail) AS (SELECT $1::text, $2::timestamptz, $3::interval, $4::text)
