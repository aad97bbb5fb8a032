-- An actor's latest successes before $2. No index leads to them, so only the fleet's latest 10,000
-- are searched. The last of those comes too, with a count of 0, to tell how far back that was.
WITH {>inquiry}
SELECT {>clue}, (actor = $1)::int::int8
FROM (SELECT *, row_number() OVER () AS place
      FROM (SELECT {>clue} FROM {>ledger_jobs} AS job
            WHERE job.status = 'succeeded' AND finished_at < $2 AND finished_at >= $2 - $3
            ORDER BY finished_at DESC
            LIMIT 10000) AS job) AS job
WHERE actor = $1 OR place = 10000
LIMIT 200
