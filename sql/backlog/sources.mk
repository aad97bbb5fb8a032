statements += \
	sql/backlog/departed.sql \
	sql/backlog/waiting.sql
