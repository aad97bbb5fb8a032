# shellcheck shell=bash disable=SC2154 # run.sh sets server, and ask sets answer
# What a warm refresh costs the server while two million jobs are due, and some leave at each.

backend_cpu() {
    cut -d ' ' -f 1 "/proc/$(our_backends pid)/schedstat"
}

bench_backlog() {
    local before grouping_cpu warm_cpu refreshes=122
    new_ledger
    sql "INSERT INTO jobs (actor, queue, payload, scheduled_at)
         SELECT 'actor' || i % 60, 'queue' || i % 20, jsonb_build_object('text', repeat('x', 230)),
                ago(3600 - i * 0.0017)
         FROM generate_series(1, 2000000) AS i" 'VACUUM ANALYZE' \
        "CREATE FUNCTION churn() RETURNS timestamptz LANGUAGE sql AS \$\$
             UPDATE jobs SET status = 'cancelled', finished_at = now() WHERE id IN (
                 SELECT id FROM jobs WHERE status = 'pending' AND queue = 'queue0'
                 ORDER BY priority DESC, scheduled_at LIMIT 100);
             CALL waiting(100, 'actor0', 'queue0', 0);
             SELECT now() \$\$"
    before=$(ended_backends_cpu)
    for _ in 1 2 3; do
        sql 'SET max_parallel_workers_per_gather = 0' 'SET jit = off' "SELECT queue, actor, count(*)
            FROM jobs WHERE status IN ('pending', 'scheduled') GROUP BY 1, 2" >/dev/null
    done
    grouping_cpu=$(calculate "($(ended_backends_cpu) - $before) / 3")
    start_stepper
    ask 'step 2 SELECT churn()'
    before=$(backend_cpu)
    ask "step $refreshes SELECT churn()"
    equal "${answer#* }" 0
    warm_cpu=$(calculate "($(backend_cpu) - $before) / 1e9 / $refreshes")
    stop_stepper
    report 'Warm refresh, 2 million due' "$(milliseconds "$warm_cpu") CPU" \
        "$(calculate "$warm_cpu / $grouping_cpu" 2) of a GROUP BY's $grouping_cpu s" 0.57
    server_sql "DROP DATABASE $PGDATABASE WITH (FORCE)"
}
