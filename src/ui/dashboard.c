#include "ui/dashboard.h"

#include <poll.h>
#include <signal.h>

#include "base/signals.h"
#include "ui/actions.h"
#include "ui/draw.h"
#include "ui/terminal.h"

typedef struct {
    TerminalInfo terminal;
    Keyboard *keyboard;
    Board *board;
    Canvas canvas;
    Feed *feed;
    double next_change_at;
} Dashboard;

static void paint(Dashboard *dashboard)
{
    Board *board = dashboard->board;
    dashboard->next_change_at = board_tick(board, monotonic_seconds());
    terminal_begin_frame(&dashboard->canvas, board->preferences.ascii);
    draw_board(&dashboard->canvas, board);
    size_t theme = dashboard->terminal.has_colours ? board->theme : BUILT_IN_THEMES - 1;
    terminal_show(&dashboard->canvas, &board->preferences.themes->items[theme]);
}

/* The key stops the whole job, as the terminal would have, so that a wrapper script stops too. */
static void suspend(const Dashboard *dashboard, bool whole_job)
{
    terminal_leave();
    feed_hold(dashboard->feed, true);
    signal(SIGTSTP, SIG_DFL);
    if (whole_job)
        kill(0, SIGTSTP);
    else
        raise(SIGTSTP);
    signals_catch(SIGTSTP);
    signals_take(SIGCONT);
    feed_hold(dashboard->feed, false);
    terminal_resume();
}

static void meet_demands(Dashboard *dashboard)
{
    Board *board = dashboard->board;
    Demands *demands = &board->demands;
    if (demands->wishes_changed)
        feed_wish(dashboard->feed, &board->wishes);
    EACH (const Seek, seek, demands->seeks)
        feed_seek(dashboard->feed, *seek);
    if (signals_take(SIGTSTP) || demands->suspend)
        suspend(dashboard, demands->suspend);
    if (signals_take(SIGCONT))
        terminal_resume();
    if (signals_take(SIGWINCH) || demands->repaint)
        terminal_forget_frame();
    if (demands->ring)
        terminal_ring();
    ARRAY_FREE(demands->seeks);
    *demands = (Demands){.quit = demands->quit};
}

/* Returns false when it is time to end. */
static bool handle_events(Dashboard *dashboard)
{
    Board *board = dashboard->board;
    struct pollfd watched[] = {
        {.fd = dashboard->terminal.input, .events = POLLIN},
        {.fd = dashboard->feed->posted.readable, .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
    };
    double deadline = MIN(dashboard->next_change_at, keyboard_deadline(dashboard->keyboard));
    poll(watched, COUNT_OF(watched), milliseconds_until(deadline));
    board->now = monotonic_seconds();
    if (watched[2].revents)
        signals_drain();
    if (watched[0].revents && !keyboard_read(dashboard->keyboard, dashboard->terminal.input))
        return false;
    /* Keys go first: they were aimed at the rows that are on screen. */
    for (Key key; !board->demands.quit && keyboard_next(dashboard->keyboard, &key);)
        board_press(board, &key);
    if (watched[1].revents) {
        feed_take_news(dashboard->feed, &board->latest);
        board_adopt_news(board);
    }
    if (board->demands.quit || board->latest.fatal || signals_ending())
        return false;
    meet_demands(dashboard);
    return true;
}

static bool watch(Dashboard *dashboard, FeedSource *source, void *context, Buffer *error)
{
    Board *board = dashboard->board;
    paint(dashboard);
    dashboard->feed = feed_start(source, context, &board->wishes, &board->latest, error);
    while (dashboard->feed && handle_events(dashboard))
        paint(dashboard);
    return board->latest.fatal ? fail(error, "%s", board->latest.cause) : dashboard->feed != NULL;
}

bool dashboard_run(const Preferences *preferences, FeedSource *source, void *context, Feed **feed,
                   Buffer *error)
{
    /* Before curses starts, or it would put in handlers of its own. */
    signals_catch(SIGWINCH);
    signals_catch(SIGTSTP);
    signals_catch(SIGCONT);
    Dashboard dashboard = {0};
    if (!terminal_open(preferences->mouse, &dashboard.terminal, error))
        return false;
    dashboard.board = board_new(preferences, monotonic_seconds());
    dashboard.board->preferences.ascii |= dashboard.terminal.has_only_ascii;
    dashboard.keyboard = keyboard_new(dashboard.terminal.type);
    bool succeeded = dashboard.keyboard ? watch(&dashboard, source, context, error)
                                        : fail(error, "cannot read the keys of this terminal");
    terminal_close();
    if (dashboard.keyboard)
        keyboard_free(dashboard.keyboard);
    board_free(dashboard.board);
    canvas_free(&dashboard.canvas);
    *feed = dashboard.feed;
    return succeeded;
}
