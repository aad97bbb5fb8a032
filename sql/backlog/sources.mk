statements += \
	sql/backlog/is_unusual.sql \
	sql/backlog/lanes.sql \
	sql/backlog/waiting.sql \
	sql/backlog/waiting_group.sql \
	sql/backlog/waiting_margins.sql \
	sql/backlog/waiting_news.sql
