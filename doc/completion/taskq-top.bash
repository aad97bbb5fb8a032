# shellcheck shell=bash
# Completion of taskq-top and taskq-top-demo for bash.

_taskq_top_profiles() {
    sed -n 's/^[[:space:]]*\[[Pp][Rr][Oo][Ff][Ii][Ll][Ee][[:space:]]\{1,\}\([^]]*\)\].*/\1/p' \
        "${XDG_CONFIG_HOME:-$HOME/.config}/taskq-top/config" 2>/dev/null
}

_taskq_top() {
    local word=$2 option=$3 choices=
    # Bash splits --option=value at the sign.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    word=${word#=}
    case $option in
    -w | --window) choices='1h 6h 24h 7d' ;;
    --view)
        choices='overview wait wait_by_actor balance actors provisioning drain cron workers failures
                 events findings capacity jobs groups timeline incidents fleets'
        ;;
    --format) choices='table json csv prometheus' ;;
    --what-if) choices='workers: cap: queue-cap: arrivals:' ;;
    --where) choices='queue= actor= tenant= tag= error= host= worker= priority= status=' ;;
    --by) choices='queue actor tenant tag error host worker priority status' ;;
    --explain) choices='failed slow late waiting' ;;
    --from | --to) ;;
    --theme) choices='default dark light high-contrast colourblind mono' ;;
    --profile) choices=$(_taskq_top_profiles) ;;
    --record | --replay | --config) ;;
    -[dhpUsin] | --dsn | --host | --port | --username | --schema | --liveness | --timeout | --interval | \
        --queue | --actor | --sort | --max-rows | --count | --deadline | --goal | --at | --job | \
        --start-within | --objective | --search | --serve | --size-limit | --admin-url) ;;
    *) choices=$(taskq-top --help | sed -n 's/^ \{2,6\}\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p') ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    case $option in --record | --replay | --config | --theme) compopt -o default ;; --what-if | --where) compopt -o nospace ;; esac
}

complete -F _taskq_top taskq-top taskq-top-demo
