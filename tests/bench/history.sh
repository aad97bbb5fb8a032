# shellcheck shell=bash disable=SC2154
# The history on its worst days: masses, many series, and archives. run.sh sources this.

cpu_of() {
    calculate "$(cut -d ' ' -f 1 "/proc/$1/schedstat") / 1e9" 9
}

stepper_mebibytes() {
    awk '/^VmHWM/ { printf "%.1f MiB", $2 / 1024 }' "/proc/$STEPPER_PID/status"
}

drop_ledger() {
    server_sql "DROP DATABASE $PGDATABASE WITH (FORCE)"
}

bench_mass_instant() {
    local total=0 longest=0
    new_ledger guide sweep
    start_paced_stepper
    ask 'step 1 SELECT now()'
    ask load
    sql 'CALL sweep(1000000, now())'
    until ask print && holds '.loading == [] and any(.drain[]?; .terminalisations == 1000000)' \
        <<<"$answer" 2>/dev/null; do
        ask 'step 1 SELECT now()'
        total=$(calculate "$total + ${answer% *}")
        longest=$(printf '%s\n' "$longest" "${answer% *}" | sort -g | tail -n 1)
    done
    report 'Counting a million at one instant' "$total s, $(stepper_mebibytes)" \
        "longest refresh $(calculate "$longest") s" '40 s'
    stop_stepper
    drop_ledger
}

run_exact_snapshot() {
    local before own_cpu kib
    before=$(ended_backends_cpu)
    command time --output=used --format='%U+%S %M' taskq-top --once --window 7d --format json >/dev/null
    read -r own_cpu kib <used
    report '  as one exact snapshot, in JSON' "$(calculate "$own_cpu") s CPU, $(mebibytes "$kib")" \
        "server $(calculate "$(ended_backends_cpu) - $before") s" "the server's, 96 MiB"
}

# QUEUES, each with 60 actors.
run_many_series() {
    new_ledger
    sql "INSERT INTO jobs (id, actor, queue, status, attempt, created_at, scheduled_at, started_at, finished_at)
         SELECT job_id_at(ago(age + 9)), 'actor_' || floor(60 * random()), 'queue_' || floor($1 * random()),
                'succeeded', 1, ago(age + 9), ago(age + 9), ago(age + 3 * random()), ago(age)
         FROM generate_series(604800, 0.1, -0.6048) AS age" \
        "INSERT INTO job_attempts (job_id, attempt, started_at, finished_at, outcome, duration_ms)
         SELECT id, 1, started_at, finished_at, 'succeeded', 1000 FROM jobs" \
        'CREATE TABLE clock AS SELECT now()' 'VACUUM ANALYZE'
    start_paced_stepper
    ask window 7d
    ask 'step 1 TABLE clock'
    ask load
    report "Loading 7d of a million jobs, $1 queues" "$(calculate "$(cpu_of "$STEPPER_PID")") s CPU" \
        "server $(calculate "$(cpu_of "$(our_backends pid)")") s" "the server's"
    ask "step 30 UPDATE clock SET now = now + interval '2 seconds' RETURNING now"
    report '  and with 30 more refreshes' "$(calculate "$(cpu_of "$STEPPER_PID")") s CPU" \
        "server $(calculate "$(cpu_of "$(our_backends pid)")") s" ''
    stop_stepper
    measure -r LIVE -i 10 -- taskq-top --window 7d
    report '  peak memory' "$(mebibytes "$peak_kib")" '' '96 MiB'
    run_exact_snapshot
    drop_ledger
}

bench_many_series() {
    run_many_series 200
    run_many_series 2000
}
