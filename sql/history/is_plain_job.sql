-- Part of other statements. TaskQ 0.2.2 gives a fire no tags and no metadata.
coalesce(cardinality(tags), 0) = 0
AND CASE jsonb_typeof(metadata) WHEN 'object' THEN metadata - 'awaiting' - 'snooze_count' = '{}' END
