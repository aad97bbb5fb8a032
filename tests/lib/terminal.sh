# shellcheck shell=bash
# The real program in a real terminal: a private tmux for each test. Source this after the harness.

tmux() {
    command tmux -u -f /dev/null -S "$PWD/tmux" "$@"
}

# WIDTHxHEIGHT COMMAND. Its id goes to the file "pid", its exit status to "status", and the pane
# then stays as the command left it.
open_terminal() {
    local size=$1
    shift
    [ ! -S tmux ] || { end_program "$(<session)" && close_terminal; }
    rm -f pid status
    # shellcheck disable=SC2016 # for the inner shells
    tmux start-server \; set -g status off \; set -g escape-time 0 \; \
        new-session -d -x "${size%x*}" -y "${size#*x}" \
        sh -c 'sh -c '\''echo $$ >pid; exec "$@"'\'' - "$@"; echo $? >status; exec cat' - "$@"
    afterwards command tmux -S "$PWD/tmux" kill-server
    tmux display -p '#{pane_pid}' >session
    afterwards end_program "$(<session)"
    wait_until test -s pid
}

program_has_ended() {
    ! pgrep --session "$1" --runstates R,S,D,t --exact taskq-top
}

# SESSION. LeakSanitizer stops a process to check it, and spins for ever if the SIGCONT of a hangup
# undoes that. So the program ends before its terminal does.
end_program() {
    pkill --session "$1" --exact taskq-top || return 0
    wait_until program_has_ended "$1" || true
    pkill -KILL --session "$1" --exact taskq-top || true
}

close_terminal() {
    local tmux_pid
    tmux_pid=$(tmux display -p '#{pid}')
    tmux kill-server
    wait_until has_ended "$tmux_pid"
    rm -f tmux
}

# [OPTIONS]. At $size, or 80x24.
open_dashboard() {
    open_terminal "${size:-80x24}" taskq-top --interval 0.2 "$@"
}

screen_text() {
    tmux capture-pane -p "$@"
}

press() {
    tmux send-keys -- "$@"
}

type_text() {
    tmux send-keys -l -- "$1"
}

resize() {
    tmux resize-window -x "${1%x*}" -y "${1#*x}"
}

shows_now() {
    screen_text | contains "$1"
}

shows_styled_now() {
    screen_text -e | contains "$1"
}

hides_now() {
    screen_text | lacks "$1"
}

# Each waits for every pattern.
sees() {
    local pattern
    for pattern; do
        wait_until shows_now "$pattern"
    done
}

# With its escape sequences. A moment of STALE on a slow machine greys the screen.
sees_styled() {
    wait_until shows_styled_now "$1"
}

sees_no() {
    local pattern
    for pattern; do
        wait_until hides_now "$pattern"
    done
}

# LIVE alone may still be reading. After this, the next refresh is a whole interval away.
comes_to_rest() {
    sees 'LIVE .* every '
}

# The cursor is the reversed line that is neither a title nor the header or footer.
cursor_is_on() {
    screen_text -e | sed '1d; $d; /──/d' | grep -aE $'\e\\[([0-9]+;)*7(;[0-9]+)*m' |
        sed $'s/\e\\[[0-9;]*m//g' | contains "$1"
}

# The first words of the lines that match, in their order on screen.
rows_are() {
    equal "$(screen_text | grep -E "$1" | awk '{ print $1 }' | xargs)" "$2"
}

ends_with() {
    wait_until test -s status
    equal "$(<status)" "$1"
}

quit() {
    press q
    ends_with 0
}
