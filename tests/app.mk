libtaskqtop_a_SOURCES += \
	src/model/scope.c \
	src/model/scope.h

tests_unit_unit_SOURCES += \
	tests/unit/settings.c \
	tests/unit/text.c

database_tests += \
	tests/db/outputs.test

screen_tests += \
	tests/screen/recording.test

test_data += \
	tests/fixtures/format_1.jsonl \
	tests/fuzz/run.sh
