test_data += \
	tests/rig/README.md \
	tests/rig/accuracy.py \
	tests/rig/check.py \
	tests/rig/commands.py \
	tests/rig/fleets.py \
	tests/rig/forecasts.py \
	tests/rig/gateways.py \
	tests/rig/incidents.py \
	tests/rig/ledger.py \
	tests/rig/listing.py \
	tests/rig/reading.py \
	tests/rig/report.py \
	tests/rig/requirements.txt \
	tests/rig/run.sh \
	tests/rig/shell.py \
	tests/rig/sizing.py \
	tests/rig/stage.py \
	tests/rig/starts.py \
	tests/rig/watch.py \
	tests/rig/worker.py
