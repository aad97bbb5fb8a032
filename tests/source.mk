database_tests += \
	tests/db/connecting.test \
	tests/db/faults.test \
	tests/db/standby.test

test_data += \
	tests/lib/network.sh

tests_unit_unit_SOURCES += \
	tests/unit/statements.c

libtaskqtop_a_SOURCES += \
	src/model/fields/attempt.def \
	src/model/fields/job.def \
	src/model/fields/job_event.def \
	src/model/job.c \
	src/model/job.h
