statements += \
	sql/backlog/waiting.sql \
	sql/backlog/waiting_groups.sql \
	sql/backlog/workflow_steps.sql
