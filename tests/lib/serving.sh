# shellcheck shell=bash
# Starts --serve on loopback, and asks it with curl.

# COMMAND. Sets $pid and $port.
start_serving() {
    rm -f log
    spawn "$@" 2>log
    # shellcheck disable=SC2034 # for the caller
    pid=$!
    wait_until grep -q 'serving on' log
    port=$(sed -n '1s/.* //p' log)
}

# PATH [CURL OPTIONS]
get() {
    curl --silent --noproxy '*' --max-time 30 "${@:2}" "http://127.0.0.1:$port$1"
}

# STATUS PATH [CURL OPTIONS]. Leaves the answer in the file "body".
answers() {
    equal "$(get "${@:2}" --output body --write-out '%{http_code}')" "$1"
}

# [OPTIONS]
serve() {
    start_serving taskq-top --serve 0 --interval 0.1 "$@"
    wait_until answers 200 /healthz
}
