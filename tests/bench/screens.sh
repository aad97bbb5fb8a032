# shellcheck shell=bash
# shellcheck disable=SC2154 # run.sh sets the fleet's size and the probe's figures

bench_timeline_keys() {
    use_fleet "$jobs"
    measure -r LIVE -k hzlZ -- taskq-top --view timeline --window 7d
    report 'Key to paint, timeline cursor and zoom, 7d' "$(milliseconds "$key_s")" '' '16 ms'
}

bench_what_if_keys() {
    new_ledger incidents
    sql "CALL actor('a', 'q', NULL); CALL hosts(8, 'q', 8); CALL stream('a', 'q', 0.09, 3500, 0, run => 4)" ANALYZE
    local keys=(-r 'start in time' -k ')(*_' -- taskq-top --view provisioning --what-if arrivals:q=2)
    measure -f "${keys[@]}"
    report 'Key to paint, what-ifs on 39,000 jobs' "$(milliseconds "$key_s")" '' '16 ms'
    measure "${keys[@]}"
    report '  and to the end of the replay' "$(milliseconds "$key_s")" '' ''
}

# Each has a connection, a history and snapshots of its own, over the demo's one ledger.
bench_fifty_fleets() {
    cat >probed <<'EOF'
#!/usr/bin/env bash
[ "$1" != --version ] || exit 0
for fleet in {1..50}; do
    printf '[profile fleet%02d]\ndsn = dbname=demo user=watcher port=5432 host=%s\n' "$fleet" "${2#--host=}"
done >fleets.ini
exec probe -r CRITICAL -c 'sleep 30' -k 'jk<>' -- taskq-top --config fleets.ini --profile '*'
EOF
    chmod +x probed
    local figures
    figures=$(TASKQTOP_BIN=$PWD/probed taskq-top-demo)
    eval "$figures"
    report "Peak memory, 50 fleets like the demo's" "$(mebibytes "$peak_kib")" '' '128 MiB'
    report 'Key to paint with those, slowest key' "$(milliseconds "$key_s")" '' '16 ms'
}
