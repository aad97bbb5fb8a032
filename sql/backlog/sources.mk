statements += \
	sql/backlog/is_unusual.sql \
	sql/backlog/waiting.sql \
	sql/backlog/waiting_group.sql
