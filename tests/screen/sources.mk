screen_tests += \
	tests/screen/dashboard.test \
	tests/screen/demo.test \
	tests/screen/exploring.test \
	tests/screen/fleets.test \
	tests/screen/groups.test \
	tests/screen/incidents.test \
	tests/screen/jobs.test \
	tests/screen/objectives.test \
	tests/screen/recording.test \
	tests/screen/terminal.test
