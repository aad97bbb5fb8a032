# shellcheck shell=bash disable=SC2154 # run.sh sets build
# Our own CPU for a refresh, as the suspects or the traffic grow. With EARLIER, that build's too.

# SIDE REFRESHES. Prints the seconds of its stepper's CPU for each one, all at the same instant.
our_cpu_per_refresh() {
    local before pid
    pid=$(<"$1.stepper")
    before=$(cut -d ' ' -f 1 "/proc/$pid/schedstat")
    ask_side "$1" "step $2 TABLE written"
    calculate "($(cut -d ' ' -f 1 "/proc/$pid/schedstat") - $before) / 1e9 / $2"
}

# WINDOW. Sets earlier_cpu and this_cpu.
compare_our_cpu() {
    EARLIER=${EARLIER:-$build} load_sides "$1" 'TABLE written'
    earlier_cpu=$(our_cpu_per_refresh earlier 5)
    this_cpu=$(our_cpu_per_refresh this 5)
    stop_sides
}

# STATEMENTS
write_ledger() {
    new_ledger incidents
    sql "CREATE TABLE written AS SELECT now() AS at; $1" ANALYZE >/dev/null
}

# NAME STATEMENTS, in which SIZE stands for a number.
report_growth() {
    local small_earlier small
    write_ledger "${2//SIZE/300}"
    compare_our_cpu 1h
    small_earlier=$earlier_cpu small=$this_cpu
    write_ledger "${2//SIZE/3000}"
    compare_our_cpu 1h
    report "Our CPU, ten times the $1" "$(calculate "$this_cpu / $small")x" \
        "earlier: $(calculate "$earlier_cpu / $small_earlier")x" 15x
}

# STATEMENTS, run for each actor's name in "a".
for_each_actor() {
    echo "DO \$\$ DECLARE a text; BEGIN FOR a IN SELECT 'a' || generate_series(1, SIZE) LOOP $1; END LOOP; END \$\$"
}

bench_suspects() {
    report_growth 'capped actors' "CALL hosts(1, 'q', 9999); $(for_each_actor "CALL actor(a, 'q', 1);
        CALL held(1, a, 'q', 5, 'q-1'); CALL stream(a, 'q', 60, 240, 5, 50); CALL waiting(4, a, 'q', 200)")"
    report_growth 'dead workers' "CALL hosts(1, 'q'); INSERT INTO workers (hostname, pid, queues, started_at, last_seen_at)
        SELECT 'host' || n / 3, n, '{q}', ago(20 + n % 3 * 11), ago(20 + n % 3 * 11) FROM generate_series(1, SIZE) AS n"
    report_growth 'failing actors' "CALL hosts(1, 'q'); $(for_each_actor "CALL actor(a, 'q', NULL);
        CALL stream(a, 'q', 200, 900, 100, status => 'failed')")"
}

bench_heavy_traffic() {
    local window
    write_ledger "CALL hosts(20, 'q', 8); CALL actor('a', 'q', NULL);
        CALL stream('a', 'q', 0.001, 300, 0, 0.05, hosts => '{$(seq -s , 20)}')"
    for window in 1h 7d; do
        compare_our_cpu $window
        report "Our CPU for a refresh, 1,000 jobs a second, $window" "$(milliseconds "$this_cpu")" \
            "earlier: $(milliseconds "$earlier_cpu")" 'half of the earlier 1h'
    done
}
