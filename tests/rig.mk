database_tests += \
	tests/db/simulator.test \
	tests/db/week.test

screen_tests += \
	tests/screen/demo.test

test_data += \
	tests/fixtures/release_0_2_2.sql \
	tests/fixtures/week.sql \
	tests/rig/README.md \
	tests/rig/accuracy.py \
	tests/rig/check.py \
	tests/rig/fleets.py \
	tests/rig/forecasts.py \
	tests/rig/incidents.py \
	tests/rig/ledger.py \
	tests/rig/reading.py \
	tests/rig/report.py \
	tests/rig/requirements.txt \
	tests/rig/run.sh \
	tests/rig/stage.py \
	tests/rig/watch.py \
	tests/rig/worker.py

# ONLY is a pattern for the names of fleets and incidents, and SEEDS a list.
SEEDS = 1 2 3
.PHONY: accuracy
accuracy: all
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/rig/run.sh accuracy --only='$(ONLY)' --seeds $(SEEDS)
