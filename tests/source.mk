database_tests += \
	tests/db/connecting.test \
	tests/db/faults.test \
	tests/db/standby.test

test_data += \
	tests/lib/network.sh

tests_unit_unit_SOURCES += \
	tests/unit/statements.c
