# shellcheck shell=bash disable=SC2154 # run.sh sets jobs
# What the cache saves the server. EARLIER names the build folder of the release to compare with.

# COMMAND
server_cpu_of_run() {
    local before
    before=$(ended_backends_cpu)
    "$@" >/dev/null || [ $? -le 3 ] # the statuses of --check
    calculate "$(ended_backends_cpu) - $before"
}

# COUNT COMMAND. The server's clock of CPU ticks is too coarse for one short run.
mean_server_cpu() {
    local total=0 run
    for ((run = 0; run < $1; run++)); do
        total=$(calculate "$total + $(server_cpu_of_run "${@:2}")")
    done
    calculate "$total / $1"
}

bench_cache() {
    use_fleet "$jobs"
    # The program goes by the server's clock, so the fleet has to catch up with that.
    sql 'SELECT bench.advance(greatest(extract(epoch FROM now() - now), 0)) FROM bench.clock' \
        'VACUUM jobs, job_attempts' >/dev/null
    local -x XDG_CACHE_HOME=$PWD/cache
    local first second earlier with without start=(taskq-top --batch --count 1 --window 7d --deadline 3600)
    first=$(server_cpu_of_run "${start[@]}")
    second=$(mean_server_cpu 3 "${start[@]}")
    report_sides "A second start on 7d, $jobs jobs" "$second" "$first" '0.1 at 10 million'
    report '  the size of its cache' "$(mebibytes "$(du -sk "$XDG_CACHE_HOME" | cut -f 1)")" '' ''
    rm -r "$XDG_CACHE_HOME"
    [ -n "${EARLIER-}" ] || return 0
    earlier=$(mean_server_cpu 5 "$EARLIER/taskq-top" --check)
    without=$(server_cpu_of_run taskq-top --check)
    with=$(mean_server_cpu 5 taskq-top --check)
    report_sides '--check with the cache' "$with" "$earlier" 1.5
    report_sides '--check with none' "$without" "$earlier" 10
}
