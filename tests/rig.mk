screen_tests += \
	tests/screen/demo.test

test_data += \
	tests/fixtures/release_0_2_2.sql
