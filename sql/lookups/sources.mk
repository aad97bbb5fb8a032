statements += \
	sql/lookups/bad_attempts.sql \
	sql/lookups/clue.sql \
	sql/lookups/habits.sql \
	sql/lookups/horizon.sql \
	sql/lookups/inquiry.sql \
	sql/lookups/is_last_fire.sql \
	sql/lookups/last_fire.sql \
	sql/lookups/ledger_jobs.sql \
	sql/lookups/lost_jobs.sql \
	sql/lookups/snoozers.sql \
	sql/lookups/steadiness.sql \
	sql/lookups/successes.sql
