# shellcheck shell=bash
# Runs a file's test_* functions in the order written, each in a subshell that stops at its first
# failing command, and reports in TAP. ONLY=PATTERN picks some of them.
set -u
top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TASKQTOP_BUILD:-$top/build}
# shellcheck source=src/demo/server.sh
. "$top/src/demo/server.sh"
server_forget_environment

work=$(mktemp -d /tmp/taskq-test.XXXXXX)
chmod 755 "$work"
export PATH=$build:$build/tests/tools:$PATH HOME=$work LANG=C.UTF-8
export ASAN_OPTIONS=log_path=$work/sanitizer TSAN_OPTIONS=log_path=$work/sanitizer
# curses keeps a block when it does not know a terminal.
echo leak:new_prescr >"$work/leaks"
export LSAN_OPTIONS=suppressions=$work/leaks:print_suppressions=0
export UBSAN_OPTIONS=log_path=$work/sanitizer:halt_on_error=1:print_stacktrace=1
export TASKQTOP_BIN=$build/taskq-top
export TASKQTOP_DEMO_SQL=$top/sql/demo TASKQTOP_DEMO_SERVER=$top/src/demo/server.sh
unset XDG_CACHE_HOME XDG_CONFIG_HOME LC_ALL LC_CTYPE NO_COLOR TMUX COLUMNS LINES

# Registers a command to run when the present test ends or, outside a test, when the file does.
afterwards() {
    printf '%q ' "$@" >>"$PWD/.afterwards"
    echo >>"$PWD/.afterwards"
}

run_afterwards() {
    [ -f "$1/.afterwards" ] || return 0
    eval "$(tac "$1/.afterwards")" >/dev/null 2>&1
    rm -f "$1/.afterwards"
}

# Starts a command that ends with the test. Its id is in $!.
spawn() {
    "$@" &
    afterwards kill -KILL $!
}

# Gives a slow machine a minute. A test waits for a condition, and never for a time.
# Each try starts several processes, so a long wait tries less often.
wait_until() {
    local deadline=$((SECONDS + 60)) tries=0
    until "$@" >"$work/.waited" 2>&1; do
        if ((SECONDS > deadline)); then
            echo "gave up waiting for: $*"
            cat "$work/.waited"
            return 1
        fi >&2
        if ((++tries < 5)); then sleep 0.03; else sleep 0.12; fi
    done
}

has_ended() {
    [[ $(ps -o stat= -p "$1") != *[^Z\ +sNl\<]* ]]
}

equal() {
    [ "$1" = "$2" ] || { printf 'got:  %s\nwant: %s\n' "$1" "$2" >&2 && return 1; }
}

# PATTERN [FILE]
contains() {
    local text
    text=$(cat "${2:--}")
    grep -qE -- "$1" <<<"$text" || { printf 'no match for %s in:\n%s\n' "$1" "$text" >&2 && return 1; }
}

lacks() {
    local text
    text=$(cat "${2:--}")
    ! grep -aE -- "$1" <<<"$text" >&2 || { echo "that should not match $1" >&2 && return 1; }
}

# STATUS COMMAND. Leaves its output in the files "out" and "err".
exits() {
    local want=$1 status=0
    shift
    "$@" >out 2>err </dev/null || status=$?
    [ "$status" = "$want" ] || { echo "exit $status, want $want: $*" && cat out err && return 1; } >&2
}

# FILTER [FILE]. The jq filter must give true.
holds() {
    local json
    json=$(cat "${2:--}")
    equal "$(jq "$1" <<<"$json")" true || { echo "of $1 in ${json:0:3000}" >&2 && return 1; }
}

skip() {
    echo "$*" >"$PWD/.skipped"
    exit 0
}

is_sanitized() {
    grep -qaE '__[at]san_init' "$build/taskq-top"
}

run_test() {
    local status
    mkdir "$work/$2"
    (
        cd "$work/$2" || exit
        set -eE -o pipefail
        shopt -s inherit_errexit
        trap 'echo "failed at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
        "$2"
    ) >"$work/$2.log" 2>&1
    status=$?
    run_afterwards "$work/$2"
    # That line only means that the test killed a process during its last check for leaks.
    if grep -shv 'Unable to get registers from thread' "$work"/sanitizer.* >>"$work/$2.log"; then
        status=1
    fi
    rm -f "$work"/sanitizer.*
    if [ "$status" != 0 ]; then
        echo "not ok $1 - ${2#test_}"
        sed 's/^/# /' "$work/$2.log"
    elif [ -f "$work/$2/.skipped" ]; then
        echo "ok $1 - ${2#test_} # SKIP $(cat "$work/$2/.skipped")"
    else
        echo "ok $1 - ${2#test_}"
    fi
}

# PREFIX
chosen_functions() {
    grep -oE "^$1[a-z0-9_]*\(" "$test_file" | tr -d '(' | grep -E "${ONLY:-.}"
}

run_tests() {
    local name count=0
    for name in $(chosen_functions test_); do
        run_test $((++count)) "$name"
    done
    [ "$count" -gt 0 ] && echo "1..$count"
}

finish() {
    local folder
    for folder in "$work"/*/ "$work"; do
        run_afterwards "$folder"
    done
    rm -rf "$work"
}

test_file=$(readlink -f "$0")
cd "$work" || exit
trap finish EXIT
trap 'exit 1' HUP INT TERM
