statements += \
	sql/backlog/waiting.sql
