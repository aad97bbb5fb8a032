#!/usr/bin/env bash
# Usage: run.sh accuracy|check|starts [OPTIONS]
# Runs that program of the rig on a private PostgreSQL. RIG_PYTHON names a Python that has
# requirements.txt; without it, one is installed in the build folder, with micromamba.
# With KEEP=1 the server stays, and holds copies of each ledger as taskq-top saw it.
set -eu
rig=$(cd "$(dirname "$0")" && pwd)
build=${TASKQTOP_BUILD:-$rig/../../build}
# shellcheck source=src/demo/server.sh
. "$rig/../../src/demo/server.sh"

install_python() {
    cmp --silent "$rig/requirements.txt" "$1/requirements.txt" && return
    rm -rf "$1"
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge python=3.12 pip
    "$1/bin/python" -m pip install --quiet --root-user-action=ignore -r "$rig/requirements.txt"
    cp "$rig/requirements.txt" "$1"
} >&2

clean_up() {
    if [ -n "${KEEP-}" ]; then
        echo "The server stays: psql --host=$server --port=$PGPORT --username=postgres --list" >&2
    else
        server_stop "$server" || true
        rm -rf "$server"
    fi
}

if [ -z "${RIG_PYTHON-}" ]; then
    install_python "$build/rig-python"
    RIG_PYTHON=$build/rig-python/bin/python
fi
server_find || { echo "run.sh: found no PostgreSQL server; ./bootstrap build installs one" >&2 && exit 1; }
server_forget_environment
server=$(server_folder)
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

# TaskQ's workers set TCP options, and so cannot use the socket.
PGPORT=$("$RIG_PYTHON" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
PGPASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export PGPORT PGPASSWORD
server_create "$server" --auth-host=password
cat >>"$server/data/postgresql.conf" <<EOF
listen_addresses = '127.0.0.1'
port = $PGPORT
max_connections = 1500
EOF
server_start "$server"
server_psql "$server" --port="$PGPORT" <<EOF
ALTER ROLE postgres PASSWORD '$PGPASSWORD';
CREATE ROLE watcher LOGIN PASSWORD '$PGPASSWORD' IN ROLE pg_read_all_data;
EOF

PGHOST=$server PATH=$build:$PG_BINDIR:$PATH XDG_CONFIG_HOME=$server XDG_CACHE_HOME=$server \
    PYTHONDONTWRITEBYTECODE=1 \
    "$RIG_PYTHON" "$rig/$1.py" "${@:2}"
