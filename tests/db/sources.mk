database_tests += \
	tests/db/backlog.test \
	tests/db/commands.test \
	tests/db/connecting.test \
	tests/db/faults.test \
	tests/db/findings.test \
	tests/db/fleets.test \
	tests/db/forecast.test \
	tests/db/gentle.test \
	tests/db/groups.test \
	tests/db/incidents.test \
	tests/db/incremental.test \
	tests/db/jobs.test \
	tests/db/lookups.test \
	tests/db/masses.test \
	tests/db/outputs.test \
	tests/db/passwords.test \
	tests/db/past.test \
	tests/db/plans.test \
	tests/db/row_sets.test \
	tests/db/serving.test \
	tests/db/simulator.test \
	tests/db/soak.test \
	tests/db/standby.test \
	tests/db/tenants.test \
	tests/db/timeline.test \
	tests/db/week.test \
	tests/db/workflows.test
