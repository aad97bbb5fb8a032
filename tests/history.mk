tests_unit_unit_SOURCES += \
	tests/unit/history.c \
	tests/unit/numbers.c \
	tests/unit/summaries.c

database_tests += \
	tests/db/incremental.test \
	tests/db/plans.test \
	tests/db/soak.test

test_data += \
	tests/bench/fleet.sql \
	tests/bench/run.sh \
	tests/fixtures/churn.sql \
	tests/fixtures/crowd.sql \
	tests/fixtures/older_index.sql \
	tests/fixtures/partitioned.sql \
	tests/fixtures/random.sql
