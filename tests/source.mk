database_tests += \
	tests/db/connecting.test \
	tests/db/faults.test \
	tests/db/gentle.test \
	tests/db/jobs.test \
	tests/db/past.test \
	tests/db/standby.test

test_data += \
	tests/bench/on_demand.sh \
	tests/lib/network.sh \
	tests/tools/slow_link.py

tests_unit_unit_SOURCES += \
	tests/unit/pace.c \
	tests/unit/statements.c

libtaskqtop_a_SOURCES += \
	src/model/fields/attempt.def \
	src/model/fields/job.def \
	src/model/fields/job_event.def \
	src/model/job.c \
	src/model/job.h
