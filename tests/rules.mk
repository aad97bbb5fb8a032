database_tests += \
	tests/db/findings.test

test_data += \
	tests/fixtures/helpers.sql

libtaskqtop_a_SOURCES += \
	src/model/policy.c \
	src/model/policy.h
