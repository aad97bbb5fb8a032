#include "ui/time_actions.h"

#include "base/format.h"

enum { STEPS_IN_WINDOW = 60, LEAPS_IN_WINDOW = 6 };

void board_choose_window(Board *board, Window window)
{
    if (board->preferences.is_replay) {
        board_tell(board, SEVERITY_NONE, "A recording holds only the window that was on screen.");
        return;
    }
    board_send(board, (Request){.kind = REQUEST_WINDOW, .window = window});
    /* The source's last request for the past may be one that it refused. */
    if (board->past.is_on && !board->past.awaited)
        board_visit(board, (Moment){MOMENT_INSTANT, board->past.at});
    board_unlist(board);
}

void cycle_windows(Board *board, int index)
{
    board_choose_window(
        board, (Window)(((int)board->source_options.window + WINDOW_COUNT - step_of(index)) %
                        WINDOW_COUNT));
}

static void set_paused(Board *board, bool paused)
{
    board_send(board, (Request){.kind = paused ? REQUEST_PAUSE : REQUEST_RESUME});
    board_adopt_state(board);
}

void toggle_pause(Board *board, int index)
{
    (void)index;
    set_paused(board, !board->source_options.paused);
}

void reread(Board *board, int index)
{
    (void)index;
    board_send(board, (Request){.kind = REQUEST_REREAD});
    board->incidents.answered_at = -INFINITY;
    board_page(board)->answer.is_asked = false;
    set_paused(board, false);
    board_tell(board, SEVERITY_NONE, "Reading everything afresh.");
}

void change_interval(Board *board, int index)
{
    static const double steps[] = {0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 30, 60, 300};
    double old = board->source_options.interval_s;
    double chosen = old;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        double shortest_last = steps[COUNT_OF(steps) - 1 - i];
        if (index > 0 ? shortest_last > old : steps[i] < old)
            chosen = index > 0 ? shortest_last : steps[i];
    }
    board_send(board, (Request){.kind = REQUEST_INTERVAL, .number = chosen});
    board_tell(board, SEVERITY_NONE, "Refreshing every %s.", format_duration(chosen).text);
}

void change_speed(Board *board, int index)
{
    double speed = CLAMP(board->source_options.speed * (index > 0 ? 2 : 0.5), 0.25, 1024);
    board_send(board, (Request){.kind = REQUEST_SPEED, .number = speed});
}

void step_replay(Board *board, int index)
{
    set_paused(board, true);
    board_send(board, (Request){.kind = REQUEST_SEEK, .seek = {SEEK_STEP, step_of(index)}});
}

void leap_replay(Board *board, int index)
{
    double tenth = ceil((double)board->shown.replay.count / 10);
    board_send(board, (Request){.kind = REQUEST_SEEK, .seek = {SEEK_STEP, step_of(index) * tenth}});
}

void seek_finding(Board *board, int index)
{
    set_paused(board, true);
    board_send(board, (Request){.kind = REQUEST_SEEK, .seek = {SEEK_FINDING, -step_of(index)}});
}

/* To a round time, so that stepping back and forth shows the same instants. */
static void travel(Board *board, int direction, int64_t stride)
{
    const Snapshot *present = board_present(board);
    Instant from = board->past.is_on ? board->past.at : INSTANT_NONE;
    if (from == INSTANT_NONE && present)
        from = present->taken_at;
    if (from == INSTANT_NONE)
        return;
    Instant to = instant_floor(direction > 0 ? from + stride : from - 1, stride);
    if (!present || to < present->taken_at)
        board_visit(board, (Moment){MOMENT_INSTANT, to});
    else if (board->past.is_on)
        board_return(board);
    else
        board_tell(board, SEVERITY_NONE, "This is the present.");
}

void step_past(Board *board, int index)
{
    travel(board, step_of(index), window_span(board_window(board)) / STEPS_IN_WINDOW);
}

void leap_past(Board *board, int index)
{
    travel(board, step_of(index), window_span(board_window(board)) / LEAPS_IN_WINDOW);
}
