# shellcheck shell=bash disable=SC2154 # run.sh sets jobs, server and top
# What the statements that only the rules need add to a warm refresh.

bench_rules() {
    local before names ours others refreshes=300
    use_fleet "$jobs"
    names=$(cd "$top/sql/lookups" && printf '%s|' *.sql | sed 's/\.sql//g')full_buckets
    sql "ALTER ROLE watcher IN DATABASE $PGDATABASE SET log_min_duration_statement = 0"
    run_first_load 1h
    sql "ALTER ROLE watcher IN DATABASE $PGDATABASE RESET log_min_duration_statement"
    ask 'step 35 SELECT bench.advance(2)'
    before=$(wc -c <"$server/server.log")
    ask "step $refreshes SELECT bench.advance(2)"
    stop_stepper
    read -r ours others < <(tail -c +$((before + 1)) "$server/server.log" | awk -v names="taskq-top ($names) " '
        sub(/.*duration: /, "") { if ($0 ~ names) ours += $1; else others += $1 }
        END { print ours, others }')
    report "The rules' lookups, warm, 1h, $jobs jobs" "$(milliseconds "$ours / 1000 / $refreshes")" \
        "$(calculate "$ours / $others" 2) of the other statements" '0.25 at 10 million'
}
