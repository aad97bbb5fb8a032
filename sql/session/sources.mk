statements += \
	sql/session/error_message.sql \
	sql/session/ledgers.sql \
	sql/session/probe.sql \
	sql/session/settings.sql \
	sql/session/standby.sql \
	sql/session/system.sql
