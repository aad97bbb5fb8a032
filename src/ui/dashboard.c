#include "ui/dashboard.h"

#include <signal.h>

#include "base/signals.h"
#include "ui/actions.h"
#include "ui/boards.h"
#include "ui/draw.h"
#include "ui/terminal.h"

#define FRAME_S 0.016

struct Dashboard {
    TerminalInfo terminal;
    Keyboard *keyboard;
    Boards *boards;
    Canvas canvas;
    ARRAY(Feed *) feeds; /* in the order of the fleets */
    double next_change_at;
};

static void paint(Dashboard *dashboard)
{
    dashboard->next_change_at = boards_tick(dashboard->boards, monotonic_seconds());
    Board *board = dashboard->boards->current;
    terminal_begin_frame(&dashboard->canvas, board->preferences.ascii);
    draw_board(&dashboard->canvas, board);
    /* Drawing may have started a replay, which the next tick collects. */
    if (board->sizing.is_running)
        dashboard->next_change_at = MIN(dashboard->next_change_at, board->now + FRAME_S);
    size_t theme = dashboard->terminal.has_colours ? board->theme : BUILT_IN_THEMES - 1;
    terminal_show(&dashboard->canvas, &board->preferences.themes->items[theme]);
}

static void hold_feeds(const Dashboard *dashboard, bool held)
{
    EACH (Feed *const, feed, dashboard->feeds)
        feed_hold(*feed, held);
}

/* The key stops the whole job, as the terminal would have, so that a wrapper script stops too. */
static void suspend(const Dashboard *dashboard, bool whole_job)
{
    terminal_leave();
    hold_feeds(dashboard, true);
    signal(SIGTSTP, SIG_DFL);
    if (whole_job)
        kill(0, SIGTSTP);
    else
        raise(SIGTSTP);
    signals_catch(SIGTSTP);
    signals_take(SIGCONT);
    hold_feeds(dashboard, false);
    terminal_resume();
}

/* The list of fleets has no feed. */
static void meet_demands(const Dashboard *dashboard, Demands *demands, Feed *feed)
{
    for (size_t i = 0; feed && i < demands->requests.list.count; i++)
        feed_send(feed, &demands->requests.list.items[i]);
    if (demands->suspend)
        suspend(dashboard, true);
    if (demands->repaint)
        terminal_forget_frame();
    if (demands->ring)
        terminal_ring();
    if (demands->copy.size > 0)
        terminal_copy(demands->copy.bytes);
    requests_free(&demands->requests);
    buffer_free(&demands->copy);
    *demands = (Demands){.quit = demands->quit};
}

static void obey_signals(const Dashboard *dashboard)
{
    if (signals_take(SIGTSTP))
        suspend(dashboard, false);
    if (signals_take(SIGCONT))
        terminal_resume();
    if (signals_take(SIGWINCH))
        terminal_forget_frame();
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
                             .boards = boards_new(preferences, monotonic_seconds())};
    dashboard->boards->list->preferences.ascii |= terminal.has_only_ascii;
    return dashboard;
}

void dashboard_add(Dashboard *dashboard, const char *name, const Preferences *preferences,
                   Feed *feed)
{
    Board *board = boards_add(dashboard->boards, name, preferences);
    if (dashboard->feeds.count == 0)
        paint(dashboard);
    feed_start(feed, &board->source_options);
    ARRAY_PUSH(dashboard->feeds, feed);
}

double dashboard_paint(Dashboard *dashboard)
{
    Boards *boards = dashboard->boards;
    for (size_t i = 0; i < dashboard->feeds.count; i++)
        meet_demands(dashboard, &boards->fleets.items[i]->demands, dashboard->feeds.items[i]);
    meet_demands(dashboard, &boards->list->demands, NULL);
    obey_signals(dashboard);
    paint(dashboard);
    return MIN(dashboard->next_change_at, keyboard_deadline(dashboard->keyboard));
}

int dashboard_input(const Dashboard *dashboard)
{
    return dashboard->terminal.input;
}

bool dashboard_take_keys(Dashboard *dashboard, bool has_input)
{
    Boards *boards = dashboard->boards;
    if (has_input && !keyboard_read(dashboard->keyboard, dashboard->terminal.input))
        return false;
    for (Key key; !boards->current->demands.quit && keyboard_next(dashboard->keyboard, &key);) {
        boards->current->now = monotonic_seconds();
        board_press(boards->current, &key);
    }
    return !boards->current->demands.quit;
}

/* Of several fleets, one that has given up is only marked. */
static const Board *only_fleet_that_gave_up(const Boards *boards)
{
    return boards->fleets.count == 1 && boards->fleets.items[0]->latest.fatal
               ? boards->fleets.items[0]
               : NULL;
}

bool dashboard_take_state(Dashboard *dashboard, size_t source, const SourceState *state)
{
    Board *board = dashboard->boards->fleets.items[source];
    board->now = monotonic_seconds();
    source_state_copy(&board->latest, state);
    boards_adopt_state(dashboard->boards, board);
    return !only_fleet_that_gave_up(dashboard->boards);
}

void dashboard_close(Dashboard *dashboard, Buffer *error)
{
    if (only_fleet_that_gave_up(dashboard->boards))
        fail(error, "%s", only_fleet_that_gave_up(dashboard->boards)->latest.cause);
    terminal_close();
    keyboard_free(dashboard->keyboard);
    boards_free(dashboard->boards);
    ARRAY_FREE(dashboard->feeds);
    canvas_free(&dashboard->canvas);
    free(dashboard);
}
