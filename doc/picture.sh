#!/usr/bin/env bash
# Makes the README's picture from the demo in a real terminal: doc/picture.sh > doc/dashboard.png
# It needs taskq-top-demo on the PATH, and Debian's xvfb, xterm, x11-apps, xdotool, netpbm and
# fonts-dejavu-core.
set -eu -o pipefail
work=$(mktemp -d)
cd "$work"
Xvfb -displayfd 9 -nolisten tcp -screen 0 2000x1200x24 9>display 2>/dev/null &
x_server=$!
trap 'kill "$x_server"; rm -rf "$work"' EXIT

wait_until() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

# xterm prints its screen to a file when asked.
shows() {
    printf '\033[0i' >"$(<device)"
    grep -sqE "$1" printed
}

photograph() {
    xwd -silent -id "$(<window)" | xwdtopnm 2>/dev/null >"$1"
}

wait_until test -s display
export DISPLAY=:$(($(<display))) LANG=C.UTF-8
# shellcheck disable=SC2016 # for the inner shell
xterm -u8 -tn xterm-256color -fa 'DejaVu Sans Mono' -fs 10 -geometry 112x24+0+0 -b 10 -bg '#1c1c1c' \
    -xrm '*printAttributes: 0' -xrm '*printerAutoClose: true' \
    -xrm '*printerCommand: cat >printing && mv printing printed' \
    -e sh -c 'echo $WINDOWID >window; tty >device; exec taskq-top-demo --theme dark' &
terminal=$!
wait_until test -s device
wait_until shows 'LIVE.* every '
photograph overview.ppm
xdotool mousemove 50 50 key T
wait_until shows 'Go there'
photograph timeline.ppm
xdotool key q
wait "$terminal"
pnmcat -topbottom overview.ppm timeline.ppm | pnmquant 256 2>/dev/null | pnmtopng -compression 9
