# shellcheck shell=bash disable=SC2154 # run.sh sets server, and ask sets answer
# What a warm refresh costs the server while two million jobs are due, and some leave at each.

cpu_of_grouping() {
    local clock="SELECT split_part(pg_read_file('/proc/self/schedstat'), ' ', 1)"
    sql 'SET max_parallel_workers_per_gather = 0' 'SET jit = off' "$clock" "SELECT queue, actor, count(*)
         FROM jobs WHERE status IN ('pending', 'scheduled') GROUP BY 1, 2" "$clock" |
        awk 'NR == 1 { before = $1 } END { print ($1 - before) / 1e9 }'
}

bench_backlog() {
    local upkeep turn turns=21 grouping_cpu warm_cpu
    new_ledger
    sql "INSERT INTO jobs (actor, queue, payload, scheduled_at)
         SELECT 'actor' || i % 60, 'queue' || i % 20, jsonb_build_object('text', repeat('x', 230)),
                ago(3600 - i * 0.0017)
         FROM generate_series(1, 2000000) AS i" CHECKPOINT 'VACUUM ANALYZE' \
        "CREATE FUNCTION churn() RETURNS timestamptz LANGUAGE sql AS \$\$
             UPDATE jobs SET status = 'cancelled', finished_at = now() WHERE id IN (
                 SELECT id FROM jobs WHERE status = 'pending' AND queue = 'queue0'
                 ORDER BY priority DESC, scheduled_at LIMIT 100);
             CALL waiting(100, 'actor0', 'queue0', 0);
             SELECT now() \$\$"
    start_stepper
    ask 'step 2 SELECT churn()'
    for upkeep in 'VACUUM (INDEX_CLEANUP ON) jobs' ''; do
        grouping_cpu=0 warm_cpu=0
        # In turns, so that both meet the same machine and the same dead rows.
        for ((turn = 0; turn < turns; turn++)); do
            sql "$upkeep"
            grouping_cpu=$(calculate "$grouping_cpu + $(cpu_of_grouping) / $turns" 6)
            warm_cpu=$(calculate "$warm_cpu + $(server_cpu_of 'step 6 SELECT churn()') / 6 / $turns" 6)
        done
        report "Warm refresh, 2 million due${upkeep:+, vacuumed}" "$(milliseconds "$warm_cpu") CPU" \
            "$(calculate "$warm_cpu / $grouping_cpu" 2) of a GROUP BY's $(milliseconds "$grouping_cpu")" 0.57
    done
    stop_stepper
    server_sql "DROP DATABASE $PGDATABASE WITH (FORCE)"
}
