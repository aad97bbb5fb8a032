#include "ui/actions.h"

#include <math.h>

#include "base/format.h"
#include "export/save.h"
#include "ui/answer.h"
#include "ui/incident_actions.h"
#include "ui/incident_list.h"
#include "ui/pages/pages.h"
#include "ui/time_actions.h"

static Pane *focused_pane(Board *board)
{
    return page_pane(board_listed_page(board));
}

static void cycle_views(Board *board, int index)
{
    size_t place = 0;
    while (all_views[place] != board_tab(board))
        place++;
    do
        place = (place + VIEW_COUNT - (size_t)step_of(index)) % VIEW_COUNT;
    while (!all_views[place]->key || all_views[place]->part_of);
    board_show_view(board, all_views[place]);
}

static void move_by_row(Board *board, int index)
{
    int step = step_of(index);
    Pane *pane = focused_pane(board);
    if (step > 0 ? pane->has_more : !pane->panel && pane->top > 0)
        pane->top += (size_t)step;
    else if (pane->cursor + (size_t)step < pane->listing.rows.count)
        pane_move_to(pane, (double)pane->cursor + step);
    else if (page_shift_focus(board_page(board), step, false))
        pane_move_to(focused_pane(board), step > 0 ? 0 : INFINITY);
}

static void move_by_page(Board *board, int index)
{
    Pane *pane = focused_pane(board);
    pane_move_to(pane,
                 (double)pane->cursor + step_of(index) * (double)MAX(pane_visible_rows(pane), 1));
}

static void move_to_end(Board *board, int index)
{
    pane_move_to(focused_pane(board), step_of(index) > 0 ? INFINITY : 0);
}

static void scroll_columns(Board *board, int index)
{
    pane_shift_columns(focused_pane(board), step_of(index));
}

static void cycle_panes(Board *board, int index)
{
    page_shift_focus(board_listed_page(board), -step_of(index), true);
}

static void clear_selection(Preferences *preferences)
{
    preferences->scope = (Scope){0};
    preferences->where = (JobFilter){0};
    preferences->span = (SpanChoice){0};
}

static void go_back(Board *board, int index)
{
    (void)index;
    Page *page = board_page(board);
    Preferences *preferences = &board->preferences;
    if (answer_stop(board, page))
        return;
    if (page->filter.size > 0)
        buffer_truncate(&page->filter, 0);
    else if (board_is_at_incident(board))
        incident_step_back(board);
    else if (board->past.is_on)
        board_return(board);
    else if (board->trail.count > 0)
        board_leave_page(board);
    else if (page->only_marked)
        page->only_marked = false;
    else if (board_has_siblings(board))
        board_switch(board, board->all->list);
    else if (!preferences->wall)
        clear_selection(preferences);
    board_unlist(board);
}

static void show_twin(Board *board, int index)
{
    (void)index;
    const View *view = board_page(board)->view;
    if (view && view->twin)
        board_show_view(board, view->twin);
    else
        board_tell(board, SEVERITY_NONE, "Only the wait and balance views can be shown by actor.");
}

static void shift_sort(Board *board, int index)
{
    pane_shift_sort(focused_pane(board), step_of(index));
}

static void invert_sort(Board *board, int index)
{
    (void)index;
    Pane *pane = focused_pane(board);
    if (pane->is_listed && pane->listing.sort)
        pane_sort_by(pane, pane->listing.sort);
}

static void start_filter(Board *board, int index)
{
    (void)index;
    board->mode = MODE_FILTER;
}

static void start_goto(Board *board, int index)
{
    (void)index;
    board->mode = MODE_GOTO;
    board->choice = 0;
    buffer_free(&board->typed);
}

static void copy(Board *board, int index)
{
    (void)index;
    Page *page = board_listed_page(board);
    Pick pick = page_pick(page);
    if (pick.row && pick.panel->table == TABLE_FINDINGS && page->incident.span.has_to)
        board_tell(board, SEVERITY_NONE, "This incident is over, so it has no command to run");
    else
        copy_row(board, pick);
}

void copy_row(Board *board, Pick pick)
{
    if (!pick.row)
        return;
    Buffer text = {0};
    cell_to_copy(&text, pick.panel, pick.row);
    /* As it would be shown: a line break in a name must not run a pasted command. */
    buffer_free(&board->demands.copy);
    text_fit(&board->demands.copy, buffer_text(&text), TEXT_UNLIMITED, false);
    board_tell(board, SEVERITY_NONE, "Sent to the clipboard: %s", buffer_text(&text));
    buffer_free(&text);
}

static void toggle_marked(Board *board, int index)
{
    (void)index;
    Page *page = board_page(board);
    page->only_marked = !page->only_marked;
    page_unlist(page);
}

static void save(Board *board, int index)
{
    (void)index;
    Report report = {.snapshot = board_snapshot(board), .ascii = board->preferences.ascii};
    Buffer warning = {0};
    if (board_cause(board) && !board->past.is_on)
        buffer_printf(&warning, "%s old when saved; %s", board_age_text(board).text,
                      board_cause(board));
    report.warning = warning.bytes;
    Buffer message = {0};
    bool saved = report.snapshot ? save_report(&report, &message)
                                 : fail(&message, "There is no snapshot to save yet.");
    board_tell(board, saved ? SEVERITY_NONE : SEVERITY_WARNING, "%s", buffer_text(&message));
    buffer_free(&message);
    buffer_free(&warning);
}

static void cycle_themes(Board *board, int index)
{
    (void)index;
    const Themes *themes = board->preferences.themes;
    board->theme = (board->theme + 1) % themes->count;
    board_tell(board, SEVERITY_NONE, "Theme: %s", themes->items[board->theme].name);
}

static void show_help(Board *board, int index)
{
    (void)index;
    board->mode = MODE_HELP;
    board->sheet_top = 0;
}

static void quit(Board *board, int index)
{
    (void)index;
    board->demands.quit = true;
}

static void suspend(Board *board, int index)
{
    (void)index;
    board->demands.suspend = true;
}

static void repaint(Board *board, int index)
{
    (void)index;
    board->demands.repaint = true;
}

const Action actions[] = {
    {.keys = "", .shown_keys = "0 to 9", .help = "choose a view"},
    {.keys = "", .shown_keys = "c J T", .help = "forecast, jobs, timeline"},
    {.keys = "", .shown_keys = "i", .help = "incidents", .audience = FOR_LIVE},
    {.keys = ":",
     .help = "go to a name or a job",
     .run = start_goto,
     .reach = REACHES_CHOSEN_FLEET},
    {.keys = "b B",
     .help = "group its jobs, or all",
     .run = group_jobs,
     .audience = FOR_LIVE,
     .reach = REACHES_CHOSEN_FLEET,
     .needs_cursor = true},
    {.keys = "E",
     .help = "explain its jobs",
     .run = explain_jobs,
     .audience = FOR_LIVE,
     .reach = REACHES_CHOSEN_FLEET,
     .needs_cursor = true},
    {.keys = "Tab Shift-Tab",
     .help = "next, previous view",
     .run = cycle_views,
     .reach = REACHES_CHOSEN_FLEET},
    {.keys = "Up Down k j", .help = "move", .run = move_by_row, .needs_cursor = true},
    {.keys = "PgUp PgDn", .help = "move by a page", .run = move_by_page, .needs_cursor = true},
    {.keys = "Home End g G", .help = "first, last row", .run = move_to_end, .needs_cursor = true},
    {.keys = "Left Right h l",
     .help = "scroll the columns",
     .run = scroll_columns,
     .needs_cursor = true},
    {.keys = "f F", .help = "next, previous table", .run = cycle_panes, .needs_cursor = true},
    {.keys = "Enter", .help = "open this row", .run = drill_down, .needs_cursor = true},
    {.keys = "Esc", .help = "clear, go back, to now", .run = go_back},
    {.keys = "a", .help = "by queue or by actor", .run = show_twin},
    {.keys = "w W",
     .help = "next, previous window",
     .run = cycle_windows,
     .reach = REACHES_EVERY_FLEET},
    {.keys = "< >", .help = "sort column", .run = shift_sort, .needs_cursor = true},
    {.keys = "I", .help = "invert the sort", .run = invert_sort, .needs_cursor = true},
    {.keys = "/", .help = "filter this view", .run = start_filter},
    {.keys = "!", .help = "only marked rows", .run = toggle_marked},
    {.keys = "m e",
     .help = "show an error message",
     .run = show_error_message,
     .reach = REACHES_CHOSEN_FLEET,
     .audience = FOR_LIVE,
     .needs_cursor = true},
    {.keys = "Space", .help = "pause, go on", .run = toggle_pause, .reach = REACHES_EVERY_FLEET},
    {.keys = "r",
     .help = "read everything afresh",
     .run = reread,
     .reach = REACHES_EVERY_FLEET,
     .audience = FOR_LIVE},
    {.keys = "- + =",
     .help = "shorter, longer interval",
     .run = change_interval,
     .reach = REACHES_EVERY_FLEET,
     .audience = FOR_LIVE},
    {.keys = "- + =", .help = "play slower, faster", .run = change_speed, .audience = FOR_REPLAY},
    {.keys = ", .", .help = "step back, forward", .run = step_replay, .audience = FOR_REPLAY},
    {.keys = "[ ]", .help = "leap back, forward", .run = leap_replay, .audience = FOR_REPLAY},
    {.keys = ", .",
     .help = "step back in time, on",
     .run = step_past,
     .audience = FOR_LIVE,
     .reach = REACHES_CHOSEN_FLEET},
    {.keys = "[ ]",
     .help = "leap back in time, on",
     .run = leap_past,
     .audience = FOR_LIVE,
     .reach = REACHES_CHOSEN_FLEET},
    {.keys = "n N", .help = "next, previous finding", .run = seek_finding, .audience = FOR_REPLAY},
    {.keys = "n N",
     .help = "next, previous incident",
     .run = seek_incident,
     .audience = FOR_LIVE,
     .reach = REACHES_CHOSEN_FLEET,
     .needs_cursor = true},
    {.keys = "y", .help = "copy its id or command", .run = copy, .needs_cursor = true},
    {.keys = "s", .help = "save as text and JSON", .run = save, .reach = REACHES_CHOSEN_FLEET},
    {.keys = "S",
     .help = "save the report",
     .run = save_incident_report,
     .audience = FOR_LIVE,
     .reach = REACHES_CHOSEN_FLEET},
    {.keys = "t", .help = "next theme", .run = cycle_themes},
    {.keys = "? F1", .help = "this help", .run = show_help},
    {.keys = "q Ctrl-C", .help = "quit", .run = quit},
    {.keys = "Ctrl-Z", .help = "suspend", .run = suspend},
    {.keys = "Ctrl-L", .help = "repaint", .run = repaint},
    {0},
};

bool action_applies(const Action *action, const Board *board)
{
    return action->audience != (board->preferences.is_replay ? FOR_LIVE : FOR_REPLAY) &&
           !(action->needs_cursor && board->preferences.wall);
}
