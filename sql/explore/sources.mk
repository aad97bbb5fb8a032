statements += \
	sql/explore/scan_columns.sql \
	sql/explore/scan_finished.sql \
	sql/explore/scan_open.sql \
	sql/explore/scan_outputs.sql \
	sql/explore/scan_workers.sql
