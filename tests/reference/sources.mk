test_data += \
	tests/reference/actor_backlog.sql \
	tests/reference/compare.jq \
	tests/reference/cron.sql \
	tests/reference/drain.sql \
	tests/reference/groups.sql \
	tests/reference/imbalance.sql \
	tests/reference/overprovisioning.sql \
	tests/reference/prelude.sql \
	tests/reference/wait.sql \
	tests/reference/wait_by_actor.sql \
	tests/reference/workers.sql
