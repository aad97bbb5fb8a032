-- Part of every walk through the jobs: the first of "walk" that match. So that a rare match cannot
-- make it read the whole ledger, it gives up at the 20,000th, which it returns to start from.
SELECT matches, number = 20000, {>job_outputs}
FROM (SELECT *, row_number() OVER () AS number,
             status::text = ANY ($1) AND attempt >= $2 AND ($3 = '' OR queue = $3) AND ($4 = '' OR actor = $4)
             AND ($5 = '' OR locked_by_worker::text = $5) AND ($6 = '' OR $6 = ANY (tags))
             AND ($7 = '' OR error_class = $7)
             AND ($8 = '' OR actor = $8 OR error_class = $8 OR $8 = ANY (tags)) AS matches
      FROM walk LIMIT 20000) AS job
WHERE matches OR number = 20000
LIMIT 101
