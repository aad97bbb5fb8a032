database_tests += \
	tests/db/forecast.test \
	tests/db/row_sets.test \
	tests/db/stock.test

test_data += \
	tests/bench/backlog.sh \
	tests/fixtures/streams.sql \
	tests/fixtures/guide.sql \
	tests/fixtures/marks.sql \
	tests/lib/database.sh \
	tests/lib/harness.sh \
	tests/reference/actor_backlog.sql \
	tests/reference/compare.jq \
	tests/reference/cron.sql \
	tests/reference/drain.sql \
	tests/reference/imbalance.sql \
	tests/reference/overprovisioning.sql \
	tests/reference/prelude.sql \
	tests/reference/wait.sql \
	tests/reference/wait_by_actor.sql \
	tests/reference/workers.sql

libtaskqtop_a_SOURCES += \
	src/analysis/forecast/ahead.c \
	src/analysis/forecast/ahead.h \
	src/analysis/forecast/backlogs.c \
	src/analysis/forecast/commands.c \
	src/analysis/forecast/commands.h \
	src/analysis/forecast/forecast.c \
	src/analysis/forecast/forecast.h \
	src/analysis/forecast/limits.c \
	src/analysis/forecast/outlook.c \
	src/analysis/forecast/outlook.h \
	src/analysis/forecast/paces.c \
	src/analysis/forecast/rates.c \
	src/analysis/forecast/rates.h \
	src/analysis/forecast/remedy.c \
	src/analysis/forecast/remedy.h \
	src/analysis/forecast/scenario.c \
	src/analysis/forecast/scenario.h \
	src/analysis/forecast/slots.c \
	src/analysis/forecast/workload.c \
	src/analysis/forecast/workload.h \
	src/analysis/what_if.c \
	src/ledger/stock.c \
	src/ledger/stock.h \
	src/rules/backlog.c \
	src/rules/backlog.h \
	src/rules/kinds/hog.c \
	src/rules/kinds/not_claiming.c \
	src/rules/kinds/overload_ahead.c \
	src/rules/kinds/rate_limited.c \
	src/rules/kinds/slowdown.c
