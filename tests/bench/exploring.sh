# shellcheck shell=bash disable=SC2154
# Groups and explanations, on the fleet with 10,000 tenants of skewed size. run.sh sources this.

use_tenants() {
    local table
    export PGUSER=watcher PGDATABASE=tenants_$jobs
    ! sql 'SELECT' >/dev/null 2>&1 || return 0
    use_fleet "$jobs"
    server_sql "CREATE DATABASE tenants_$jobs TEMPLATE fleet_$jobs"
    PGDATABASE=tenants_$jobs
    sql 'DROP SCHEMA bench CASCADE'
    for table in jobs jobs_archive; do
        sql "ALTER TABLE $table ALTER fairness_key TYPE text USING 'tenant-' || floor(10000 * random() ^ 2)"
    done
    sql 'VACUUM ANALYZE'
}

# COMMAND. The median of the server's CPU seconds.
server_cpu_for() {
    local before
    for _ in {1..5}; do
        before=$(ended_backends_cpu)
        "$@" >/dev/null 2>&1
        calculate "$(ended_backends_cpu) - $before"
        echo
    done | median
}

# [PERCENTILES]
plain_group_by() {
    sql "SELECT fairness_key, count(*) FILTER (WHERE status = 'pending'),
                min(scheduled_at) FILTER (WHERE status = 'pending'), count(*) FILTER (WHERE status = 'running'),
                count(finished_at), count(*) FILTER (WHERE status IN ('failed', 'crashed', 'abandoned')),
                count(*) FILTER (WHERE coalesce(started_at, now()) - scheduled_at > '60 s'),
                sum(finished_at - started_at) ${1-}
         FROM (SELECT * FROM jobs UNION ALL SELECT * FROM jobs_archive) AS job
         WHERE finished_at >= now() - interval '7 days' OR status = 'running'
            OR status = 'pending' AND scheduled_at <= now()
         GROUP BY 1"
}

bench_groups() {
    local ours plain counts
    use_tenants
    ours=$(server_cpu_for snapshot --by tenant --window 7d)
    counts=$(server_cpu_for plain_group_by)
    plain=$(server_cpu_for plain_group_by ",
        percentile_cont(0.95) WITHIN GROUP (ORDER BY started_at - scheduled_at),
        percentile_cont(0.95) WITHIN GROUP (ORDER BY finished_at - started_at)")
    report 'Groups of 10,000 tenants, 7d' "$ours s CPU" "$(calculate "$ours / $plain" 2) of $plain s CPU" 1.5
    report 'The same against a GROUP BY without p95' '' "$(calculate "$ours / $counts" 2) of $counts s CPU" ''
    ours=$(server_cpu_for snapshot --explain failed --window 7d)
    report 'Explaining the failed jobs, 7d' "$ours s CPU" "$(calculate "$ours / $plain" 2) of $plain s CPU" ''
}

bench_groups_on_screen() {
    local started unused_kib question
    use_tenants
    for _ in {1..5}; do
        started=$EPOCHREALTIME
        measure -r tenant- -- taskq-top --view groups --from -7d
        calculate "$EPOCHREALTIME - $started - $quit_s"
        echo
    done >firsts
    report 'First groups on screen, from start' "$(milliseconds "$(median <firsts)")" '' '2 s'
    measure -r LIVE -i 10 -- taskq-top
    unused_kib=$peak_kib
    for question in --by=tenant --explain=failed; do
        measure -r 'read at' -- taskq-top "$question" --from -7d
        report "More memory for $question, 7d" "$(mebibytes "($peak_kib - $unused_kib)")" \
            "beside $(mebibytes "$unused_kib")" '32 MiB'
    done
}
