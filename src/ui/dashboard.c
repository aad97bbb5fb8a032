#include "ui/dashboard.h"

#include <signal.h>

#include "base/signals.h"
#include "ui/actions.h"
#include "ui/draw.h"
#include "ui/terminal.h"

struct Dashboard {
    TerminalInfo terminal;
    Keyboard *keyboard;
    Board *board;
    Canvas canvas;
    Feed *feed;
    double next_change_at;
};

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
    EACH (const Request, request, demands->requests.list)
        feed_send(dashboard->feed, request);
    if (signals_take(SIGTSTP) || demands->suspend)
        suspend(dashboard, demands->suspend);
    if (signals_take(SIGCONT))
        terminal_resume();
    if (signals_take(SIGWINCH) || demands->repaint)
        terminal_forget_frame();
    if (demands->ring)
        terminal_ring();
    requests_free(&demands->requests);
    *demands = (Demands){.quit = demands->quit};
}

Dashboard *dashboard_open(const Preferences *preferences, Buffer *error)
{
    /* Before curses starts, or it would put in handlers of its own. */
    signals_catch(SIGWINCH);
    signals_catch(SIGTSTP);
    signals_catch(SIGCONT);
    TerminalInfo terminal;
    if (!terminal_open(preferences->mouse, &terminal, error))
        return NULL;
    Keyboard *keyboard = keyboard_new(terminal.type);
    if (!keyboard) {
        terminal_close();
        fail(error, "cannot read the keys of this terminal");
        return NULL;
    }
    Dashboard *dashboard = allocate(1, sizeof *dashboard);
    *dashboard = (Dashboard){.terminal = terminal,
                             .keyboard = keyboard,
                             .board = board_new(preferences, monotonic_seconds())};
    dashboard->board->preferences.ascii |= terminal.has_only_ascii;
    return dashboard;
}

Feed *dashboard_add(Dashboard *dashboard, FeedSource *source, void *context, Buffer *error)
{
    Board *board = dashboard->board;
    paint(dashboard);
    return dashboard->feed = feed_start(source, context, &board->wishes, &board->latest, error);
}

double dashboard_paint(Dashboard *dashboard)
{
    meet_demands(dashboard);
    paint(dashboard);
    return MIN(dashboard->next_change_at, keyboard_deadline(dashboard->keyboard));
}

int dashboard_input(const Dashboard *dashboard)
{
    return dashboard->terminal.input;
}

bool dashboard_take_keys(Dashboard *dashboard, bool has_input)
{
    Board *board = dashboard->board;
    board->now = monotonic_seconds();
    if (has_input && !keyboard_read(dashboard->keyboard, dashboard->terminal.input))
        return false;
    for (Key key; !board->demands.quit && keyboard_next(dashboard->keyboard, &key);)
        board_press(board, &key);
    return !board->demands.quit;
}

bool dashboard_take_news(Dashboard *dashboard, size_t source)
{
    (void)source;
    feed_take_news(dashboard->feed, &dashboard->board->latest);
    board_adopt_news(dashboard->board);
    return !dashboard->board->latest.fatal;
}

void dashboard_close(Dashboard *dashboard, Buffer *error)
{
    if (dashboard->board->latest.fatal)
        fail(error, "%s", dashboard->board->latest.cause);
    terminal_close();
    keyboard_free(dashboard->keyboard);
    board_free(dashboard->board);
    canvas_free(&dashboard->canvas);
    free(dashboard);
}
