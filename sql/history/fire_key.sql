-- Part of other statements: what a schedule of TaskQ 0.2.2 and its jobs have in common.
hashtextextended(actor || coalesce(chr(1) || identity_key, ''), 1)
