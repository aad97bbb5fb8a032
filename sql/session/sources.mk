statements += \
	sql/session/jobs_lock.sql \
	sql/session/ledgers.sql \
	sql/session/lock_holder.sql \
	sql/session/probe.sql \
	sql/session/rewritten.sql \
	sql/session/settings.sql \
	sql/session/standby.sql \
	sql/session/system.sql \
	sql/session/table_names.sql
