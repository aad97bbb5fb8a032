/* Which snapshot a board shows, and how current that is. */
#include "ui/board.h"

#include <math.h>

#include "base/format.h"

#define STALE_INTERVALS 3
/* With a very short interval, one slice of history would otherwise look like a fault. */
#define SOONEST_STALE_S 1.0
#define SOONEST_STALE_WHILE_LOADING_S 3.0

double board_stale_after_s(const Board *board)
{
    const SourceState *state = &board->shown;
    bool is_loading = state->loading || !board_present(board);
    return MAX(STALE_INTERVALS * state->interval_s,
               is_loading ? SOONEST_STALE_WHILE_LOADING_S : SOONEST_STALE_S);
}

Window board_window(const Board *board)
{
    for (Window window = 0; board->preferences.is_replay && window < WINDOW_COUNT; window++)
        if (board->shown.snapshots[window])
            return window;
    return board->source_options.window;
}

Snapshot *board_present(const Board *board)
{
    return board->shown.snapshots[board_window(board)];
}

Snapshot *board_snapshot(const Board *board)
{
    if (!board->past.is_on)
        return board_present(board);
    Snapshot *past = board->past.snapshot;
    return past && past->window == board_window(board) ? past : NULL;
}

Snapshot *board_incidents(const Board *board)
{
    Snapshot *list = board->incidents.answer.snapshot;
    return list && list->window == board_window(board) ? list : NULL;
}

double board_age_s(const Board *board)
{
    return board->shown.refreshes > 0 ? MAX(board->now - board->shown.read_at, 0) : NAN;
}

/* Being asked for a password at the start is no fault. */
Trouble board_trouble(const Board *board)
{
    return board->mode == MODE_PASSWORD && board->shown.refreshes == 0 ? TROUBLE_NONE
                                                                       : board->shown.trouble;
}

Status board_status(const Board *board)
{
    return board->past.is_on ? STATUS_PAST : board_present_status(board);
}

Status board_present_status(const Board *board)
{
    const Snapshot *snapshot = board_present(board);
    Trouble trouble = board_trouble(board);
    if (board->preferences.is_replay)
        return STATUS_REPLAY;
    if (board->source_options.paused)
        return STATUS_PAUSED;
    if (trouble && trouble != TROUBLE_BLOCKED)
        return STATUS_DISCONNECTED;
    if (board_age_s(board) >= board_stale_after_s(board))
        return STATUS_STALE;
    return !snapshot || snapshot->loading ? STATUS_LOADING : STATUS_LIVE;
}

const char *status_word(Status status)
{
    static const char *const words[] = {
        [STATUS_LIVE] = "LIVE",     [STATUS_LOADING] = "LOADING",
        [STATUS_STALE] = "STALE",   [STATUS_DISCONNECTED] = "DISCONNECTED",
        [STATUS_PAUSED] = "PAUSED", [STATUS_REPLAY] = "REPLAY",
        [STATUS_PAST] = "PAST",
    };
    return words[status];
}

const char *board_cause(const Board *board)
{
    if (board_trouble(board))
        return board->shown.cause;
    return board_present_status(board) == STATUS_STALE ? "waiting for the server to answer" : NULL;
}

Label board_age_text(const Board *board)
{
    double age_s = floor(board_age_s(board));
    return age_s < 10 ? label_printf("%.0fs", age_s) : format_duration(age_s);
}

Health board_health(const Board *board)
{
    return health_of(board_snapshot(board), board->preferences.scope);
}
