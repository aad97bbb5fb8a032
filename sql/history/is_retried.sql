-- Part of other statements. On TaskQ 0.2.2 a snooze or a denial raises the attempt too, and is no retry.
attempt > 1 AND NOT metadata ?| ARRAY['awaiting', 'snooze_count']
