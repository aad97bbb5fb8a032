# shellcheck shell=bash disable=SC2154
# The size of recordings, and the cost of serving. run.sh sources this.

# 20 minutes at the default interval.
bench_recording() {
    local snapshots=602 i file started
    new_ledger busy
    sql 'CALL busy_fleet(20, 3600)' 'VACUUM' >/dev/null
    start_stepper
    for ((i = 0; i < snapshots; i++)); do
        ask 'step 1 SELECT busy_step(2)'
        # The shell would read so long a line a byte at a time.
        echo print >&"${STEPPER[1]}"
        head -n 1 <&"${STEPPER[0]}"
    done >day.jsonl
    stop_stepper
    repack day.jsonl day.gz
    repack day.jsonl day.tqz
    for file in day.gz day.tqz; do
        report "A day of 20 queues and 200 workers, .${file#*.}" \
            "$(calculate "$(wc -c <$file) / $snapshots * 43200 / 1e6" 4) MB" '' ''
    done
    equal "$(zcat <day.tqz | wc -l)" "$snapshots"
    started=$EPOCHREALTIME
    taskq-top --replay day.tqz --once >/dev/null
    report 'Index it and seek to its end' "$(milliseconds "$EPOCHREALTIME - $started")" '' ''
}

resident_kib() {
    awk '/^VmRSS/ { print $2 }' "/proc/$1/status"
}

# SCRAPES, by 20 clients at once.
scrape() {
    curl --silent --no-progress-meter --fail --parallel --parallel-max 20 \
        "http://127.0.0.1:$port/metrics?[1-$1]" >/dev/null
}

# The interval is so long that any transaction would be a scrape's doing.
bench_serving() {
    local port pid before memory started
    new_ledger marks
    spawn taskq-top --serve 0 --interval 86400 2>serve.log
    pid=$!
    wait_until grep -q 'serving on' serve.log
    port=$(sed -n '1s/.* //p' serve.log)
    wait_until curl --silent --fail "http://127.0.0.1:$port/healthz"
    scrape 1000
    memory=$(resident_kib "$pid")
    before=$(server_sql "SELECT state_change FROM pg_stat_activity WHERE datname = '$PGDATABASE' AND application_name = 'taskq-top'")
    started=$EPOCHREALTIME
    scrape 100000
    report '100,000 scrapes by 20 clients' "$(calculate "100000 / ($EPOCHREALTIME - $started)" 4) a second" '' ''
    report '  backends of ours that ran a statement' "$(our_backends 'count(*)' "state_change <> '$before'")" '' 0
    report '  resident memory after them' "$(resident_kib "$pid") KiB" "$memory KiB before" flat
    kill "$pid"
}
