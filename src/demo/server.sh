# shellcheck shell=sh
# A throwaway PostgreSQL in a folder of its own, for the demo and the tests.

# Sets PG_BINDIR, unless it is set: Debian's newest server, or else the one on the PATH.
server_find() {
    if [ -z "${PG_BINDIR-}" ]; then
        for candidate in $(printf '%s\n' /usr/lib/postgresql/*/bin /usr/pgsql-*/bin | sort -V); do
            [ ! -x "$candidate/initdb" ] || PG_BINDIR=$candidate
        done
    fi
    if [ -z "${PG_BINDIR-}" ] && candidate=$(command -v initdb); then
        PG_BINDIR=$(dirname "$(readlink -f "$candidate")")
    fi
    [ -x "${PG_BINDIR-}/initdb" ]
}

# PostgreSQL refuses to run as root.
server_user() {
    if [ "$(id -u)" != 0 ]; then
        id -u
    else
        id -u postgres 2>/dev/null || id -u nobody
    fi
}

as_server_user() {
    if [ "$(id -u)" = 0 ]; then
        chroot --userspec="$(server_user):$(id -g "$(server_user)")" --groups= / "$@"
    else
        "$@"
    fi
}

# Prints the name of a new folder that only the server's user can enter.
server_folder() {
    folder=$(mktemp -d "${TMPDIR:-/tmp}/taskq-top.XXXXXX") || return
    # A socket's path has about 100 bytes, and another user may not get into our TMPDIR.
    if [ "${#folder}" -gt 70 ] || ! as_server_user test -d "$folder" 2>/dev/null; then
        rmdir "$folder"
        folder=$(mktemp -d /tmp/taskq-top.XXXXXX) || return
    fi
    chown "$(server_user)" "$folder" && printf '%s\n' "$folder"
}

# FOLDER [INITDB OPTIONS]. The superuser is postgres, and the socket lies in the folder.
server_create() {
    folder=$1
    shift
    as_server_user "$PG_BINDIR/initdb" --pgdata="$folder/data" --username=postgres --auth=trust \
        --encoding=UTF8 --locale=C --no-sync "$@" >>"$folder/setup.log" 2>&1 || return
    cat >>"$folder/data/postgresql.conf" <<EOF
listen_addresses = ''
unix_socket_directories = '$folder'
port = 5432
fsync = off
synchronous_commit = off
full_page_writes = off
EOF
}

server_start() {
    as_server_user "$PG_BINDIR/pg_ctl" start --wait --pgdata="$1/data" --log="$1/server.log" \
        </dev/null >>"$1/setup.log" 2>&1
}

# FOLDER [MODE]
server_stop() {
    as_server_user "$PG_BINDIR/pg_ctl" stop --wait --pgdata="$1/data" --mode="${2:-immediate}" \
        >>"$1/setup.log" 2>&1
}

# FOLDER [PSQL OPTIONS]
server_psql() {
    folder=$1
    shift
    "$PG_BINDIR/psql" --no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1 \
        --host="$folder" --port=5432 --username=postgres "$@"
}

# The user's own settings are meant for another server.
server_forget_environment() {
    for name in $(env | sed -n 's/^\(PG[A-Z][A-Z_]*\)=.*/\1/p; s/^\(TASKQ_[A-Z_]*\)=.*/\1/p'); do
        unset "$name"
    done
}
