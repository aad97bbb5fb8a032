test_data += \
	tests/lib/database.sh \
	tests/lib/harness.sh \
	tests/lib/network.sh \
	tests/lib/serving.sh \
	tests/lib/terminal.sh
