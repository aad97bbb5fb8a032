-- Whether an actor had a success within $3 after each of the instants in $4. Instants from before
-- the ledger's first success are left out, and the first miss ends the search.
WITH {>inquiry},
probes AS (
    SELECT at FROM unnest($4::timestamptz[]) AS at
    WHERE at >= (SELECT min(finished_at) FROM {>ledger_jobs} AS job WHERE status = 'succeeded')
)
SELECT (SELECT count(*) FROM probes),
       (SELECT at FROM probes
        WHERE (SELECT true
               FROM (SELECT actor FROM {>ledger_jobs} AS job
                     WHERE status = 'succeeded' AND finished_at >= at AND finished_at < at + $3
                     LIMIT 5000) AS job
               WHERE actor = $1 LIMIT 1) IS NULL
        LIMIT 1)
