tests_unit_unit_SOURCES += \
	tests/unit/history.c \
	tests/unit/levels.c \
	tests/unit/numbers.c \
	tests/unit/summaries.c

libtaskqtop_a_SOURCES += \
	src/analysis/levels.c \
	src/analysis/levels.h \
	src/ledger/history_rows.c \
	src/ledger/history_rows.h \
	src/ledger/read_history.h \
	src/model/timeline.c \
	src/model/timeline.h

database_tests += \
	tests/db/incremental.test \
	tests/db/masses.test \
	tests/db/plans.test \
	tests/db/soak.test \
	tests/db/timeline.test

test_data += \
	tests/bench/fleet.sql \
	tests/bench/history.sh \
	tests/bench/run.sh \
	tests/fixtures/churn.sql \
	tests/fixtures/crowd.sql \
	tests/fixtures/no_retention.sql \
	tests/fixtures/older_index.sql \
	tests/fixtures/partitioned.sql \
	tests/fixtures/random.sql \
	tests/fixtures/sweep.sql \
	tests/fixtures/timeline.sql
