# shellcheck shell=bash disable=SC2154
# Freezing, relaying and copying the file's server. Source this after database.sh.

postmaster() {
    head -n 1 "$server/data/postmaster.pid"
}

# SIGNAL PID. To a process that this test started, and to its children.
signal_family() {
    local children
    kill "-$1" "$2"
    mapfile -t children < <(pgrep -P "$2")
    kill "-$1" "${children[@]}" 2>/dev/null || true
}

freeze() {
    afterwards signal_family CONT "$1"
    signal_family STOP "$1"
}

thaw() {
    signal_family CONT "$1"
}

# For a test that stops or freezes its server.
own_server() {
    start_server
    new_ledger "$@"
}

# Relays a free TCP port on loopback to the server. Sets $relay, its process, and $relay_port.
start_relay() {
    rm -f relay.log
    spawn socat -d -d -lf relay.log TCP-LISTEN:0,bind=127.0.0.1,fork "UNIX-CONNECT:$server/.s.PGSQL.5432"
    relay=$!
    afterwards signal_family KILL "$relay"
    wait_until grep -q 'listening on' relay.log
    # shellcheck disable=SC2034 # for the caller
    relay_port=$(sed -n '/listening on/ { s/.*://p; q }' relay.log)
}

# Sets $standby, and leaves the primary in use.
start_standby() {
    local primary=$server
    reserve_server
    standby=$server
    use_server "$primary"
    as_server_user "$PG_BINDIR/pg_basebackup" --host="$primary" --username=postgres --pgdata="$standby/data" \
        --write-recovery-conf --checkpoint=fast --no-sync
    printf '%s\n' "unix_socket_directories = '$standby'" "$@" >>"$standby/data/postgresql.conf"
    server_start "$standby"
}

on_standby() {
    server=$standby "$@"
}

require_password() {
    sql "CREATE ROLE guarded LOGIN PASSWORD '$1' IN ROLE watcher"
    sed -i '1i local all guarded scram-sha-256' "$server/data/pg_hba.conf"
    sql 'SELECT pg_reload_conf()' >/dev/null
    wait_until exits 2 "$PG_BINDIR/psql" --username=guarded --no-password --command=''
}

# SECONDS. The same with that round trip. Each trip adds a line to the file "trips".
start_slow_link() {
    rm -f trips
    spawn python3 "$top/tests/tools/slow_link.py" "$server/.s.PGSQL.5432" "$1" >trips
    wait_until test -s trips
    # shellcheck disable=SC2034 # for the caller
    relay_port=$(head -n 1 trips)
}

trips_so_far() {
    grep -c trip trips
}

# PATH. Writes PATH.crt and PATH.key.
make_certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ledger.test \
        -out "$1.crt" -keyout "$1.key" 2>/dev/null
}

# Restarts the test's own server with TLS, on a loopback address of its own. Sets $tls_address.
serve_tls() {
    tls_address=127.$((RANDOM % 250 + 1)).$((RANDOM % 250)).$((RANDOM % 250 + 1))
    make_certificate "$server/data/server"
    chown "$(server_user)" "$server"/data/server.{crt,key}
    printf '%s\n' 'ssl = on' "listen_addresses = '$tls_address'" >>"$server/data/postgresql.conf"
    server_stop "$server" fast
    server_start "$server"
}

# SETTING... In transaction mode. Sets $pool, the folder of its socket.
start_pgbouncer() {
    pool=$server/pool
    as_server_user mkdir "$pool"
    afterwards rm -rf "$pool"
    echo '"watcher" ""' >"$pool/users"
    printf '%s\n' '[databases]' "* = host=$server" '[pgbouncer]' "unix_socket_dir = $pool" 'listen_port = 5432' \
        'auth_type = trust' "auth_file = $pool/users" 'pool_mode = transaction' "pidfile = $pool/pid" \
        "logfile = $pool/log" "$@" >"$pool/ini"
    as_server_user "$(PATH=$PATH:/usr/sbin command -v pgbouncer)" --daemon --quiet "$pool/ini"
    wait_until test -s "$pool/pid"
    afterwards kill "$(<"$pool/pid")"
    wait_until "$PG_BINDIR/psql" -X --host="$pool" --command='SELECT 1'
}
