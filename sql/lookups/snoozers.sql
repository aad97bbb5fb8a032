-- Among some of an actor's waiting jobs, the oldest that have snoozed, and how often.
WITH {>inquiry}
SELECT {>clue}, snoozes
FROM (SELECT {>clue},
             {jobs.snooze_count?snooze_count::int8|substring(metadata->>'snooze_count', '^\d{1,9}$')::int8} AS snoozes
      FROM {schema}.jobs
      WHERE actor = $1 AND status IN ('pending', 'scheduled')
      LIMIT 5000) AS job
WHERE snoozes > 0
ORDER BY created_at
LIMIT 1000
