# shellcheck shell=bash disable=SC2154
# The past, jobs, the first numbers on screen, and a migration behind --check. run.sh sources this.

# COMMAND. The server's CPU seconds for one command of the stepper.
server_cpu_of() {
    local backend before
    backend=$(our_backends pid)
    before=$(cpu_of "$backend")
    ask "$@"
    equal "${answer#* }" 0
    calculate "$(cpu_of "$backend") - $before"
    echo
}

bench_past_step() {
    local minutes cpu
    use_fleet "$jobs"
    run_baseline 7d
    run_first_load 7d
    # The first step also reads the stretch before the live window, as a wider window would.
    server_cpu_of "past SELECT now - interval '7 minutes' FROM bench.clock" >first
    for minutes in 17 27 37 47 57 67 77 87 97; do
        server_cpu_of "past SELECT now - interval '$minutes minutes' FROM bench.clock"
    done >steps
    stop_stepper
    for cpu in "First step:$(<first)" "Further step:$(median <steps)"; do
        report "${cpu%:*} into the past, 7d" "$(milliseconds "${cpu#*:}") CPU" \
            "1/$(calculate "$baseline_cpu / ${cpu#*:}") of $baseline_cpu s CPU" '1/50 at 10 million'
    done
}

bench_jobs() {
    local warm command cpu archived
    use_fleet "$jobs"
    archived=$(sql 'SELECT id FROM jobs_archive LIMIT 1')
    run_first_load 1h
    ask 'step 5 SELECT bench.advance(2)'
    warm=$(calculate "$(server_cpu_of 'step 30 SELECT bench.advance(2)') / 30")
    for command in 'jobs running' 'jobs waiting' 'jobs failed' "job $archived"; do
        for _ in {1..9}; do
            server_cpu_of "$command"
        done >costs
        cpu=$(median <costs)
        report "On demand: ${command/$archived/in the archive}" "$(milliseconds "$cpu") CPU" \
            "$(calculate "$cpu / $warm" 2) of a warm refresh" 1
    done
    stop_stepper
}

bench_first_numbers() {
    use_fleet "$jobs"
    for _ in {1..9}; do
        start_paced_stepper
        ask 'glance SELECT now FROM bench.clock'
        echo "${answer% *}" >>glances
        stop_stepper
        run_first_load 1h
        echo "$load_s" >>wholes
        stop_stepper
    done
    report 'The present and its findings, at start' "$(milliseconds "$(median <glances)")" \
        "$(calculate "$(median <glances) / $(median <wholes)" 2) of the first 1h snapshot" '1/3 at 10 million'
}

# A migration asks for its lock again and again during a check. Writers would queue as long as it does.
bench_migration_wait() {
    use_fleet "$jobs"
    taskq-top --check --window 7d >/dev/null &
    local check=$!
    until has_ended "$check"; do
        sql '\timing' 'BEGIN; LOCK jobs; COMMIT' 'SELECT pg_sleep(0.2)' | awk '/^Time/ && !seen++ { print $2 / 1000 }'
    done >waits
    report 'Longest wait for a lock behind --check, 7d' "$(milliseconds "$(sort -g waits | tail -n 1)")" \
        "of $(wc -l <waits) tries" 'about 1 s'
}
