#!/usr/bin/env bash
# Prints each figure of doc/performance.md beside its baseline. JOBS is the size of the fleet, and
# ONLY=PATTERN picks some of the bench_* functions. KEEP names the folder of a running server whose
# fleets are built once and kept. It reads /proc, so it needs Linux.
# shellcheck disable=SC2154 # the probe's figures arrive by eval
# shellcheck source=tests/lib/database.sh
. "$(dirname "$0")/../lib/database.sh"
# shellcheck source=tests/lib/network.sh
. "$top/tests/lib/network.sh"
set -e -o pipefail
jobs=${JOBS:-1000000}

calculate() {
    awk "BEGIN { printf \"%.${2:-3}g\", $1 }"
}

# WHAT FIGURE BASELINE TARGET
report() {
    printf '%-46s %-22s %-30s %s\n' "$@"
}

milliseconds() {
    echo "$(calculate "($1) * 1000" 4) ms"
}

use_fleet() {
    export PGUSER=watcher PGDATABASE=fleet_$1
    sql 'TABLE bench.clock' >/dev/null 2>&1 || {
        echo "Building a fleet of $1 jobs..." >&2
        server_sql "CREATE DATABASE $PGDATABASE"
        server_psql "$server" --set=schema=taskq --set=jobs="$1" --file="$top/sql/demo/schema.sql" \
            --file="$top/tests/bench/fleet.sql" >/dev/null
    }
    grant_reading
    sql 'VACUUM jobs, job_attempts, workers'
}

# Of the backends that have ended, parallel workers included.
ended_backends_cpu() {
    wait_until sql_gives 1 "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
    awk -v ticks="$(getconf CLK_TCK)" '{ print ($16 + $17) / ticks }' "/proc/$(postmaster)/stat"
}

# Sets baseline_s and baseline_cpu.
run_baseline() {
    local name files=() cpu now started
    for name in "${row_sets[@]}"; do
        files+=(--file="$top/tests/reference/$name.sql")
    done
    now=$(sql 'SELECT now FROM bench.clock')
    cpu=$(ended_backends_cpu)
    started=$EPOCHREALTIME
    with_reference "$now" "$1" "${files[@]}" >/dev/null
    baseline_s=$(calculate "$EPOCHREALTIME - $started")
    baseline_cpu=$(calculate "$(ended_backends_cpu) - $cpu")
}

# Sets load_s, and leaves the stepper running.
run_first_load() {
    start_paced_stepper
    ask window "$1"
    ask 'step 1 SELECT now FROM bench.clock'
    load_s=${answer% *}
    ask print
    if [ "$(jq '.loading | length' <<<"$answer")" != 0 ]; then
        ask load
        load_s=$(calculate "$load_s + ${answer% *}")
    fi
}

# Sets warm_cpu: the mean over 16 minutes of refreshes, which is two rounds of reconciliation.
run_warm_refreshes() {
    local refreshes=480
    ask 'step 35 SELECT bench.advance(2)'
    warm_cpu=$(calculate "$(server_cpu_of "step $refreshes SELECT bench.advance(2)") / $refreshes")
    ask print
    echo "$answer" >live.json
    stop_stepper
    matches_reference live.json 0.01
}

# SIZE WINDOW TARGET
measure_window() {
    use_fleet "$1"
    run_baseline "$2"
    run_first_load "$2"
    [ "$2" != 7d ] || report "First 7d snapshot, $1 jobs" "$load_s s" \
        "$(calculate "$load_s / $baseline_s" 2) of $baseline_s s" '0.75 at 10 million'
    run_warm_refreshes
    report "Warm refresh, $2, $1 jobs" "$(milliseconds "$warm_cpu") CPU" \
        "$(calculate "$baseline_cpu / $warm_cpu")x under $baseline_cpu s CPU" "$3"
}

bench_warm_refresh() {
    measure_window $((jobs / 10)) 7d '50x at 1 million'
    local small_cpu=$warm_cpu
    measure_window "$jobs" 7d '400x at 10 million'
    report 'Growth of a warm refresh, tenfold jobs' "$(calculate "$warm_cpu / $small_cpu")x" '' 2x
    measure_window "$jobs" 24h '75x at 10 million'
}

median() {
    sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

bench_first_hour() {
    local now name
    use_fleet "$jobs"
    now=$(sql 'SELECT now FROM bench.clock')
    for _ in {1..9}; do
        for name in '*' queue; do
            with_reference "$now" 1h --command='\timing' --command="
                SELECT (SELECT count($name) FROM finished),
                       (SELECT count($name) FROM jobs WHERE status IN ('pending', 'scheduled', 'running'))" |
                awk '/^Time/ { print $2 / 1000 }' >>"count($name)"
        done
        run_first_load 1h
        stop_stepper
        echo "$load_s" >>loads
    done
    for name in 'count(*)' 'count(queue)'; do
        report "First 1h snapshot, against $name" "$(milliseconds "$(median <loads)")" \
            "$(calculate "$(median <loads) / $(median <"$name")")x $(milliseconds "$(median <"$name")")" 3x
    done
}

measure() {
    local figures
    figures=$(probe "$@")
    eval "$figures"
}

mebibytes() {
    echo "$(calculate "$1 / 1024") MiB"
}

bench_memory() {
    use_fleet "$jobs"
    measure -r LIVE -k w -- taskq-top --window 7d
    report 'Peak memory, 7d' "$(mebibytes "$peak_kib")" '' '64 MiB'
    report 'Switching among loaded windows' "$(milliseconds "$key_s")" '' 'the next frame'
}

bench_demo() {
    cat >probed <<'EOF'
#!/bin/sh
[ "$1" = --version ] || exec probe -r LIVE -k w -i 10 -- taskq-top --window 7d "$@"
EOF
    chmod +x probed
    local started=$EPOCHREALTIME figures
    figures=$(TASKQTOP_BIN=$PWD/probed taskq-top-demo)
    eval "$figures"
    report 'Peak memory on the demo, 7d' "$(mebibytes "$peak_kib")" '' '16 MiB'
    started=$EPOCHREALTIME
    taskq-top-demo --batch --count 1 >/dev/null
    report 'The demo, from start to first snapshot' "$(calculate "$EPOCHREALTIME - $started") s" '' '10 s'
}

median_first_frame() {
    for _ in {1..15}; do
        measure -- "$@"
        echo "$first_frame_s"
    done | median
}

bench_against_htop() {
    new_ledger marks
    report 'First frame' "$(milliseconds "$(median_first_frame taskq-top)")" \
        "htop $(milliseconds "$(median_first_frame htop)")" sooner
    measure -i 40 -- htop
    local htop_cpu=$idle_cpu
    measure -r LIVE -i 40 -- taskq-top
    report 'Idle CPU' "$(calculate "$idle_cpu * 100")%" "htop $(calculate "$htop_cpu * 100")%" lower
    report 'Terminal bytes for an unchanged ledger' "$((idle_bytes / 20)) a refresh" '' 200
}

bench_many_names() {
    local queues costs=()
    for queues in 200 2000; do
        new_ledger crowd
        sql "CALL crowd($queues)"
        start_paced_stepper
        ask 'step 5 SELECT now()'
        ask 'step 20 SELECT now()'
        costs+=("$(calculate "${answer% *} / 20")")
        stop_stepper
    done
    report 'Refresh with 2,000 queues, 10,000 workers' "$(milliseconds "${costs[1]}")" \
        "$(calculate "${costs[1]} / ${costs[0]}")x a tenth of them" 10x
    measure -r LIVE -k 'j>I' -- taskq-top --view workers
    report 'Key to paint, 10,000 rows, slowest key' "$(milliseconds "$key_s")" '' '16 ms'
    report 'Peak memory with those' "$(mebibytes "$peak_kib")" '' ''
}

# By sampling, as pg_stat_database's active_time misses most of a pipeline.
busy_percent() {
    sql 'CREATE TEMPORARY TABLE samples (busy int)' "DO \$\$ BEGIN FOR i IN 1..6000 LOOP
             INSERT INTO samples SELECT (state <> 'idle')::int FROM pg_stat_activity
             WHERE application_name = 'taskq-top' AND datname = current_database();
             PERFORM pg_stat_clear_snapshot(), pg_sleep(0.01);
         END LOOP; END \$\$" 'SELECT round(100 * avg(busy), 1) FROM samples'
}

bench_many_due() {
    new_ledger
    sql "INSERT INTO jobs (actor, queue, payload)
         SELECT 'actor' || i % 60, 'queue' || i % 20, jsonb_build_object('text', repeat('x', 230))
         FROM generate_series(1, 2000000) AS i" 'VACUUM ANALYZE'
    spawn taskq-top --batch --interval 0.1 --format json >due.jsonl
    local watching=$!
    wait_until test -s due.jsonl
    report 'Connection busy, 2 million due, -i 0.1' "$(busy_percent)%" '' '25%'
    kill "$watching"
    server_sql "DROP DATABASE $PGDATABASE WITH (FORCE)"
}

bench_frozen_server() {
    new_ledger marks
    echo "kill -STOP $(postmaster) \$(pgrep -P $(postmaster))" >freeze
    measure -r LIVE -c 'sh freeze' -k 'w' -- taskq-top --interval 0.1
    thaw "$(postmaster)"
    report 'Key to paint, server frozen' "$(milliseconds "$key_s")" '' '100 ms'
    report 'Quitting, server frozen' "$(milliseconds "$quit_s")" '' '1 s'
    measure -r LIVE -H -- taskq-top
    report 'Exit after the terminal is gone' "$(milliseconds "$quit_s")" '' '1 s'
}

bench_recovery() {
    PGDATABASE=postgres start_server
    new_ledger marks
    local started
    spawn taskq-top --batch --format json >lines 2>complaints
    wait_until test -s lines
    freeze "$(postmaster)"
    wait_until grep -q 'timeout expired' complaints
    : >lines
    started=$EPOCHREALTIME
    thaw "$(postmaster)"
    wait_until test -s lines
    report 'Recovery after a frozen server' "$(calculate "$EPOCHREALTIME - $started") s" '' '10 s'
    server_stop "$server" fast
    wait_until grep -q 'No such file' complaints
    server_start "$server"
    : >lines
    started=$EPOCHREALTIME
    wait_until test -s lines
    report 'Recovery after a restart' "$(calculate "$EPOCHREALTIME - $started") s" '' '10 s'
}

for file in "$top"/tests/bench/*.sh; do
    # shellcheck disable=SC1090 # each is checked by itself
    [ "${file##*/}" = run.sh ] || . "$file"
done
mapfile -t others < <(compgen -A function bench_ | grep -E "${ONLY:-.}" |
    grep -vxF "$(chosen_functions bench_)")

if [ -n "${KEEP-}" ]; then
    use_server "$KEEP"
else
    server_sql 'ALTER SYSTEM SET autovacuum = off' "ALTER SYSTEM SET max_wal_size = '8GB'" \
        'SELECT pg_reload_conf()' >/dev/null
fi
echo "PostgreSQL $(server_sql 'SHOW server_version'), $(nproc) cores"
report WHAT FIGURE BASELINE TARGET
# This file's go last, since one of them replaces the server.
for name in "${others[@]}" $(chosen_functions bench_); do
    "$name"
done
set +e # cleaning up kills what may have ended already
