-- Part of other statements: of the earlier tries at "job", the one that waited longest.
SELECT due_at, started_at FROM ({>earlier_tries}) AS try ORDER BY started_at - due_at DESC LIMIT 1
