-- How far a standby has replayed, and whether more is waiting or may be missing.
SELECT coalesce(pg_last_xact_replay_timestamp(),
                (SELECT checkpoint_time FROM pg_control_checkpoint())),
       pg_is_wal_replay_paused(),
       EXISTS (SELECT FROM pg_stat_wal_receiver)
           AND pg_last_wal_receive_lsn() <= pg_last_wal_replay_lsn(),
       date_part('epoch', current_setting('wal_receiver_timeout')::interval)
WHERE pg_is_in_recovery()
