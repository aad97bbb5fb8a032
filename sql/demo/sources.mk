dist_demo_DATA += \
	sql/demo/fleet.sql \
	sql/demo/history.sql \
	sql/demo/incidents.sql \
	sql/demo/lanes.sql \
	sql/demo/past_incidents.sql \
	sql/demo/schema.sql \
	sql/demo/simulator.sql
