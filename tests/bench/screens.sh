# shellcheck shell=bash
# shellcheck disable=SC2154 # run.sh sets the fleet's size and the probe's figures

bench_timeline_keys() {
    use_fleet "$jobs"
    measure -r LIVE -k hzlZ -- taskq-top --view timeline --window 7d
    report 'Key to paint, timeline cursor and zoom, 7d' "$(milliseconds "$key_s")" '' '16 ms'
}
