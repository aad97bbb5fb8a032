# shellcheck shell=bash disable=SC2154 # run.sh sets jobs and build
# This build against an earlier one, whose build folder EARLIER names. They take turns at the same
# instants, since a machine's speed drifts by more than they differ.

declare -A stepper_in stepper_out

# SIDE BUILD
start_side() {
    local in out
    rm -f "$1.in" "$1.out"
    mkfifo "$1.in" "$1.out"
    "$2/tests/tools/stepper" <"$1.in" >"$1.out" &
    echo $! >"$1.stepper"
    exec {in}>"$1.in" {out}<"$1.out"
    stepper_in[$1]=$in stepper_out[$1]=$out
}

# SIDE COMMAND. Leaves the answer in $answer.
ask_side() {
    echo "${*:2}" >&"${stepper_in[$1]}"
    read -r answer <&"${stepper_out[$1]}"
}

# WINDOW CLOCK. Adds each side's seconds to its file of loads, and sets its backend.
load_sides() {
    local side first_s
    start_side earlier "$EARLIER"
    start_side this "$build"
    for side in earlier this; do
        ask_side $side window "$1"
        ask_side $side "step 1 $2"
        first_s=${answer% *}
        ask_side $side load
        printf '%s\n' "$(calculate "$first_s + ${answer% *}")" >>$side.loads
        our_backends pid 'true ORDER BY backend_start DESC LIMIT 1' >$side.backend
    done
}

stop_sides() {
    local side in out
    for side in earlier this; do
        in=${stepper_in[$side]} out=${stepper_out[$side]}
        echo quit >&"$in"
        exec {in}>&- {out}<&-
    done
    wait_until backends_are 0 true
}

# WHAT SECONDS EARLIER_SECONDS TARGET
report_sides() {
    report "$1" "$(milliseconds "$2")" "$(calculate "$2 / $3") of $(milliseconds "$3")" "$4"
}

# WHAT ADVANCE CLOCK
compare_warm_refreshes() {
    local turn side process refreshes=240
    local -A before spent
    for ((turn = -35; turn < refreshes; turn++)); do
        for process in {this,earlier}.{backend,stepper}; do
            [ $turn != 0 ] || before[$process]=$(cpu_of "$(<"$process")")
        done
        sql "$2" >/dev/null
        # The second finds the pages cached, so each is second as often.
        for side in $( ((turn % 2)) && echo earlier this || echo this earlier); do
            ask_side "$side" "step 1 $3"
            equal "${answer#* }" 0
        done
    done
    for process in {this,earlier}.{backend,stepper}; do
        spent[$process]="(($(cpu_of "$(<"$process")") - ${before[$process]}) / $refreshes)"
    done
    report_sides "Warm refresh's CPU, $1" "${spent[this.backend]}" "${spent[earlier.backend]}" 1.25
    report_sides '  and our own' "${spent[this.stepper]}" "${spent[earlier.stepper]}" ''
    stop_sides
}

bench_against_earlier() {
    [ -n "${EARLIER-}" ] || return 0
    local clock='SELECT now FROM bench.clock'
    new_ledger busy
    sql 'CALL busy_fleet(20, 3600)' VACUUM >/dev/null
    load_sides 1h 'TABLE busy_clock'
    compare_warm_refreshes '1h, no backlog' 'SELECT busy_step(2)' 'TABLE busy_clock'
    rm ./*.loads
    use_fleet "$jobs"
    for _ in {1..9}; do
        load_sides 1h "$clock"
        stop_sides
        start_paced_stepper
        ask "glance $clock"
        echo "${answer% *}" >>glances.loads
        stop_stepper
    done
    report_sides 'The present, against the first 1h snapshot' "$(median <glances.loads)" "$(median <earlier.loads)" \
        '1/3 at 10 million'
    report_sides "First 1h snapshot, $jobs jobs" "$(median <this.loads)" "$(median <earlier.loads)" ''
    load_sides 1h "$clock"
    compare_warm_refreshes "1h, $jobs jobs" 'SELECT bench.advance(2)' "$clock"
    load_sides 7d "$clock"
    report_sides "First 7d snapshot, $jobs jobs" "$(tail -n 1 this.loads)" "$(tail -n 1 earlier.loads)" ''
    compare_warm_refreshes "7d, $jobs jobs" 'SELECT bench.advance(2)' "$clock"
}
