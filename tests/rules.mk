database_tests += \
	tests/db/findings.test

test_data += \
	tests/fixtures/helpers.sql
