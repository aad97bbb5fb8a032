-- Tells one cluster from another. A standby shares its primary's.
SELECT system_identifier FROM pg_control_system()
