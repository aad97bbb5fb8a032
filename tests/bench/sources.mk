test_data += \
	tests/bench/cache.sh \
	tests/bench/exploring.sh \
	tests/bench/fleet.sql \
	tests/bench/history.sh \
	tests/bench/incidents.sh \
	tests/bench/on_demand.sh \
	tests/bench/outputs.sh \
	tests/bench/release.sh \
	tests/bench/run.sh \
	tests/bench/scaling.sh \
	tests/bench/screens.sh
