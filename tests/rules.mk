database_tests += \
	tests/db/findings.test \
	tests/db/incidents.test \
	tests/db/lookups.test

test_data += \
	tests/bench/rules.sh \
	tests/fixtures/helpers.sql \
	tests/fixtures/incidents.sql

libtaskqtop_a_SOURCES += \
	src/ledger/read_lookups.c \
	src/ledger/read_lookups.h \
	src/model/lookups.c \
	src/model/lookups.h \
	src/model/policy.c \
	src/model/policy.h

tests_unit_unit_SOURCES += \
	tests/unit/fleet.c \
	tests/unit/fleet.h \
	tests/unit/fleet_backlog.c \
	tests/unit/fleet_history.c \
	tests/unit/rules.c \
	tests/unit/rules_in_time.c

include sql/lookups/sources.mk
