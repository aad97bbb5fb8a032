-- Attempts that ended lately.
WITH RECURSIVE {>slice}, {>archived_attempts}, {>ended_attempts}
{>packed_attempts}
