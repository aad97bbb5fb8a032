# shellcheck shell=bash
# A private PostgreSQL for the file, and a fresh ledger in it for each test that asks.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

row_sets=(wait wait_by_actor imbalance actor_backlog overprovisioning workers drain cron)
declare -A spans=([1h]='1 hour' [6h]='6 hours' [24h]='24 hours' [7d]='168 hours')

# Sets $server to a folder that is removed afterwards, with whatever server runs in it.
reserve_server() {
    server=$(server_folder)
    afterwards rm -rf "$server"
    afterwards server_stop "$server"
}

# Makes it the server that sql and taskq-top go to.
use_server() {
    server=$1
    export PGHOST=$server
}

start_server() {
    reserve_server
    server_create "$server" && server_start "$server" || return
    use_server "$server"
    server_psql "$server" --command='CREATE ROLE watcher LOGIN'
}

# Takes statements as arguments, or else from stdin. They run as the superuser.
sql() {
    local commands=("${@/#/--command=}")
    PGOPTIONS='-c search_path=taskq -c client_min_messages=warning' server_psql "$server" "${commands[@]}"
}

# The same, from outside the test's database.
server_sql() {
    PGDATABASE=postgres sql "$@"
}

sql_gives() {
    equal "$(sql "$2")" "$1"
}

fixture() {
    sql <"$top/tests/fixtures/$1.sql" >/dev/null
}

grant_reading() {
    sql "GRANT USAGE ON SCHEMA ${1:-taskq} TO watcher" \
        "GRANT SELECT ON ALL TABLES IN SCHEMA ${1:-taskq} TO watcher"
}

# [FIXTURE...]. In a new database, which taskq-top reads as a role with only SELECT.
new_ledger() {
    local name
    export PGUSER=watcher PGDATABASE=ledger_$BASHPID$RANDOM
    # Compiling a fixture's statements costs more than running them. The role that taskq-top uses keeps JIT.
    server_psql "$server" --dbname=postgres --command="CREATE DATABASE $PGDATABASE ${database_options-}" \
        --command="ALTER ROLE postgres IN DATABASE $PGDATABASE SET jit = off"
    server_psql "$server" --set=schema=taskq --file="$top/sql/demo/schema.sql"
    for name in helpers "$@"; do
        fixture "$name"
    done
    grant_reading
}

snapshot() {
    taskq-top --once --format json "$@"
}

# NOW WINDOW [PSQL OPTIONS]
with_reference() {
    PGOPTIONS='-c search_path=taskq' server_psql "$server" --set=now="$1" --set=span="${spans[$2]}" \
        --set=liveness=30 --file="$top/tests/reference/prelude.sql" "${@:3}"
}

# FILE [TOLERANCE]. The snapshot must equal the reference at its own instant.
matches_reference() {
    local name members=() now window
    read -r now window < <(jq -r '"\(.taken_at) \(.window)"' "$1")
    for name in "${row_sets[@]}"; do
        members+=("'$name', (SELECT coalesce(json_agg(r), '[]') FROM ($(<"$top/tests/reference/$name.sql")) AS r)")
    done
    with_reference "$now" "$window" --command="SELECT json_build_object($(IFS=, && echo "${members[*]}"))" \
        >reference.json || return 2
    jq -r --argjson tolerance "${2:-0}" -f "$top/tests/reference/compare.jq" "$1" reference.json \
        >differences || return 2
    [ ! -s differences ] || { echo "at $now, over $window:" && head -n 20 differences && return 1; } >&2
}

our_backends() {
    sql "SELECT ${1:-count(*)} FROM pg_stat_activity
         WHERE application_name = 'taskq-top' AND datname = current_database() AND ${2:-true}"
}

backends_are() {
    equal "$(our_backends 'count(*)' "${2:-true}")" "$1"
}

# Opens a transaction that stays open after these statements, until end_transaction.
hold_transaction() {
    rm -f held held.out
    mkfifo held
    sql <held >held.out 2>&1 &
    holder=$!
    exec 7>held
    printf 'BEGIN; %s;\n\\echo holding\n' "$1" >&7
    wait_until grep -q holding held.out
}

end_transaction() {
    printf 'COMMIT;\n\\q\n' >&7
    exec 7>&-
    wait "$holder"
}

# Starts tests/tools/stepper.c, which takes its commands from "ask".
start_paced_stepper() {
    coproc STEPPER { exec stepper "$@"; }
    afterwards kill -KILL "$STEPPER_PID"
}

# The same without the poller's budget of time, so that a slow machine puts off no reading.
start_stepper() {
    start_paced_stepper "$@"
    ask budget 3600
}

# Leaves the answer in $answer.
ask() {
    echo "$*" >&"${STEPPER[1]}"
    read -r answer <&"${STEPPER[0]}"
    [[ $answer != error* ]] || { echo "$*: $answer" >&2 && return 1; }
}

stop_stepper() {
    local pid=$STEPPER_PID
    echo quit >&"${STEPPER[1]}"
    wait "$pid"
}

if ! server_find || ! start_server; then
    echo "Bail out! cannot start PostgreSQL from ${PG_BINDIR:-anywhere}: $(cat "${server-}"/*.log)"
    exit 1
fi
