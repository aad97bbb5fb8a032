/* The timeline by itself, with a cursor that reads it out and leads into the past. */
#include "ui/widgets/timeline.h"
#include "ui/incident_list.h"
#include "ui/pages/pages.h"
#include "views/marks.h"

enum { LEAPS_IN_SPAN = 6 };

/* NULL while there is nothing to move over. */
static TimelineState *state_of(Board *board)
{
    TimelineState *state = board_page(board)->state;
    return board_timeline(board, state) ? state : NULL;
}

static void move_by(Board *board, double steps)
{
    TimelineState *state = state_of(board);
    if (state)
        timeline_move_cursor(board, state, (double)timeline_cursor_step(board, state) + steps);
}

static void move_cursor(Board *board, int index)
{
    move_by(board, step_of(index));
}

static void leap_cursor(Board *board, int index)
{
    const TimelineState *state = board_page(board)->state;
    move_by(board, step_of(index) * ceil((double)MAX(state->plot.count, 1) / LEAPS_IN_SPAN));
}

static void move_to_end(Board *board, int index)
{
    move_by(board, step_of(index) * (double)INFINITY);
}

static void move_to_mark(Board *board, int index)
{
    TimelineState *state = state_of(board);
    if (!state)
        return;
    int direction = -step_of(index);
    double nearest = INFINITY;
    Marks marks =
        marks_of(board_charted(board, state), board_incidents(board), state->queue, state->actor);
    EACH (const Mark, mark, marks) {
        double distance =
            ((double)mark->step - (double)timeline_cursor_step(board, state)) * direction;
        nearest = distance > 0 ? MIN(nearest, distance) : nearest;
    }
    ARRAY_FREE(marks);
    if (isfinite(nearest))
        move_by(board, nearest * direction);
    else
        board_tell(board, SEVERITY_NONE, "There is no %s mark.",
                   direction > 0 ? "later" : "earlier");
}

static void zoom(Board *board, int index)
{
    TimelineState *state = state_of(board);
    if (!state)
        return;
    if (state->zoom == 0 && step_of(index) > 0 && state->window < board_window(board))
        state->window = WINDOW_COUNT;
    else if (state->zoom == 0 && step_of(index) > 0)
        board_tell(board, SEVERITY_NONE, "This is the whole window. w chooses a wider one.");
    state->zoom = CLAMP(state->zoom - step_of(index), 0, 8);
    state->start = INSTANT_NONE;
}

static void compare(Board *board, int index)
{
    (void)index;
    if (board->past.framed) {
        board_tell(board, SEVERITY_NONE, "Only a window can be compared with an earlier one.");
        return;
    }
    double day_s = (double)DAY / SECOND;
    if (board->compared_s == 0)
        board->compared_s = day_s;
    else
        board->compared_s = board->compared_s > day_s ? 0 : 7 * day_s;
    board_send(board, (Request){.kind = REQUEST_COMPARE, .number = board->compared_s});
}

static void visit(Board *board, int index)
{
    (void)index;
    TimelineState *state = state_of(board);
    if (!state)
        return;
    const Timeline *timeline = board_timeline(board, state);
    size_t step = timeline_cursor_step(board, state);
    if (step + 1 < timeline->count || board->past.framed)
        board_visit(board, (Moment){MOMENT_INSTANT, timeline_step_end(timeline, step)});
    else if (board->past.is_on)
        board_return(board);
    const char *name = state->queue ? state->queue : state->actor;
    if (name)
        board_open_page(board,
                        page_open(state->queue ? &queue_page : &actor_page, NULL, name, name));
    else
        board_show_view(board, &overview_view);
}

static void open_timeline(Page *page)
{
    page_add_timeline(page, SHOWN_ALWAYS)->has_cursor = true;
}

static const Action ACTIONS[] = {
    {.keys = "Left Right h l",
     .shown_keys = "Left Right",
     .help = "move the cursor",
     .hint = "Move",
     .run = move_cursor,
     .needs_cursor = true},
    {.keys = "PgUp PgDn H L", .help = "move it further", .run = leap_cursor, .needs_cursor = true},
    {.keys = "Home End g G",
     .help = "to the start, to now",
     .run = move_to_end,
     .needs_cursor = true},
    {.keys = "n N",
     .help = "next, previous mark",
     .hint = "Mark",
     .run = move_to_mark,
     .audience = FOR_LIVE,
     .needs_cursor = true},
    {.keys = "z Z Up Down k j",
     .shown_keys = "z Z",
     .help = "zoom in, out",
     .hint = "Zoom",
     .run = zoom,
     .needs_cursor = true},
    {.keys = "o",
     .help = "yesterday, last week",
     .hint = "Yesterday, last week",
     .run = compare,
     .audience = FOR_LIVE},
    {.keys = "Enter",
     .help = "the panels at that time",
     .hint = "Go there",
     .run = visit,
     .needs_cursor = true},
    {0},
};

const PageKind timeline_page = {
    .open = open_timeline,
    .settle = incidents_want,
    .draw = draw_panes,
    .actions = ACTIONS,
    .help =
        "Due is the most in each step. Out is the jobs that ran to an end; cancelled and expired "
        "ones have their own charts. Arrivals are dots where they part from the bars of the "
        "departures. The shaded end of the "
        "due chart is the forecast. Failed counts jobs that failed for good. Wait and run time are "
        "of the jobs that finished in a step. A retry or a snooze rewrites a job's times, so only "
        "its last wait is here. T on a row opens its timeline, and T again the fleet's.",
};

Page timeline_page_of(const Snapshot *snapshot, Pick pick)
{
    (void)snapshot;
    Page page = page_open(&timeline_page, NULL, pick.row->key, timeline_view.title);
    timeline_follow(&page, pick.panel->table, pick.row);
    return page;
}
