tests_unit_unit_SOURCES += \
	tests/unit/keys.c \
	tests/unit/screens.c \
	tests/unit/showcase.c \
	tests/unit/showcase.h \
	tests/unit/tables.c

screen_tests += \
	tests/screen/dashboard.test \
	tests/screen/exploring.test \
	tests/screen/fleets.test \
	tests/screen/terminal.test

test_data += \
	tests/bench/screens.sh \
	tests/fixtures/rush.sql \
	tests/fixtures/screen.sql \
	tests/lib/terminal.sh \
	tests/unit/screens/actor.txt \
	tests/unit/screens/actors.txt \
	tests/unit/screens/balance.txt \
	tests/unit/screens/capacity.txt \
	tests/unit/screens/capacity_what_if.txt \
	tests/unit/screens/capacity_wide.txt \
	tests/unit/screens/cron.txt \
	tests/unit/screens/drain.txt \
	tests/unit/screens/events.txt \
	tests/unit/screens/failures.txt \
	tests/unit/screens/finding.txt \
	tests/unit/screens/finding_wide.txt \
	tests/unit/screens/findings.txt \
	tests/unit/screens/fleet_of_several.txt \
	tests/unit/screens/fleets.txt \
	tests/unit/screens/goto.txt \
	tests/unit/screens/help.txt \
	tests/unit/screens/job.txt \
	tests/unit/screens/jobs.txt \
	tests/unit/screens/other_window.txt \
	tests/unit/screens/overview.txt \
	tests/unit/screens/overview_ascii.txt \
	tests/unit/screens/overview_tiled.txt \
	tests/unit/screens/overview_tiny.txt \
	tests/unit/screens/past.txt \
	tests/unit/screens/provisioning.txt \
	tests/unit/screens/queue.txt \
	tests/unit/screens/queue_wide.txt \
	tests/unit/screens/stale.txt \
	tests/unit/screens/timeline.txt \
	tests/unit/screens/timeline_ascii.txt \
	tests/unit/screens/timeline_wide.txt \
	tests/unit/screens/timeline_zoomed.txt \
	tests/unit/screens/wait.txt \
	tests/unit/screens/wall.txt \
	tests/unit/screens/wall_disconnected.txt \
	tests/unit/screens/wall_of_fleets.txt \
	tests/unit/screens/wall_small.txt \
	tests/unit/screens/worker.txt \
	tests/unit/screens/workers.txt

test_data += \
	doc/dashboard.png \
	doc/picture.sh \
	doc/screens.md
