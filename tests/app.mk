libtaskqtop_a_SOURCES += \
	src/model/scope.c \
	src/model/scope.h

tests_unit_unit_SOURCES += \
	tests/unit/recording.c \
	tests/unit/settings.c \
	tests/unit/text.c

database_tests += \
	tests/db/fleets.test \
	tests/db/outputs.test \
	tests/db/serving.test

screen_tests += \
	tests/screen/recording.test

test_data += \
	tests/bench/outputs.sh \
	tests/fixtures/alerts_test.yml \
	tests/fixtures/busy.sql \
	tests/fixtures/format_1.jsonl \
	tests/fixtures/format_2.jsonl \
	tests/fuzz/run.sh
