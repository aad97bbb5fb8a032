#include "ui/widgets/timeline.h"

#include "base/format.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/curves.h"

enum {
    FEWEST_STEPS = 6,
    NARROWEST_PLOT = 12,
    FUTURE_SHARE = 5,
    LINES_FOR_A_LINE_OF_MARKS = 7,
    MOST_MARK_LINES = 4,
    LEAST_HEIGHT = 4,
    WANTED_HEIGHT = 22
};

#define SHORTEST_FINDING_SPAN (15 * MINUTE)

const Snapshot *board_charted(const Board *board, const TimelineState *state)
{
    if (board->past.framed || board->past.asks_for_frame)
        return board->past.framed;
    if (state->window < board_window(board) && board->shown.snapshots[state->window])
        return board->shown.snapshots[state->window];
    return board_present(board);
}

const Timeline *board_timeline(const Board *board, const TimelineState *state)
{
    const Snapshot *snapshot = board_charted(board, state);
    return snapshot && snapshot->timeline && snapshot->timeline->count > 0 ? snapshot->timeline
                                                                           : NULL;
}

size_t timeline_cursor_step(const Board *board, const TimelineState *state)
{
    const Timeline *timeline = board_timeline(board, state);
    Instant at =
        state->cursor == INSTANT_NONE && board->past.is_on ? board->past.at : state->cursor;
    return at == INSTANT_NONE ? timeline->count - 1 : timeline_step_at(timeline, at);
}

void timeline_move_cursor(const Board *board, TimelineState *state, double step)
{
    const Timeline *timeline = board_timeline(board, state);
    size_t last = timeline->count - 1;
    size_t within = (size_t)CLAMP(step, 0, (double)last);
    state->cursor =
        within == last && !board->past.is_on ? INSTANT_NONE : timeline_step_end(timeline, within);
}

/* The finding fills at most half the plot, so that what came before it shows too. */
static void zoom_to_finding(const Board *board, TimelineState *state)
{
    Instant now = board_timeline(board, state)->end;
    Instant end = board->past.is_on && board->past.at != INSTANT_NONE ? board->past.at : now;
    int64_t span = MAX(2 * (end - MAX(state->since, end - 365 * DAY)), SHORTEST_FINDING_SPAN);
    state->window = 0;
    while (state->window < board_window(board) && window_span(state->window) < now - end + span)
        state->window++;
    const Timeline *timeline = board_timeline(board, state);
    while (timeline && (int64_t)(timeline->count >> (state->zoom + 1)) * timeline->step >= span)
        state->zoom++;
    if (!timeline || state->window == board_window(board))
        state->window = WINDOW_COUNT;
    state->since = INSTANT_NONE;
}

/* The span moves only as far as the cursor pushes it. */
static Plot make_plot(const Board *board, TimelineState *state, int width)
{
    const Timeline *timeline = board_timeline(board, state);
    while (state->zoom > 0 && timeline->count >> state->zoom < FEWEST_STEPS)
        state->zoom--;
    size_t count = timeline->count >> state->zoom;
    size_t cursor = timeline_cursor_step(board, state);
    size_t first = state->start == INSTANT_NONE ? cursor - MIN(cursor, count / 2)
                                                : timeline_step_at(timeline, state->start);
    first = MIN(CLAMP(first, cursor + 1 - MIN(cursor + 1, count), cursor), timeline->count - count);
    state->start = timeline_step_end(timeline, first);
    Plot plot = {.snapshot = board_charted(board, state),
                 .queue = state->queue,
                 .actor = state->actor,
                 .lead = state->lead,
                 .first = first,
                 .count = count,
                 .scales_to_present = board->preferences.wall};
    plot.future = plot_outlook(&plot) ? width / FUTURE_SHARE : 0;
    plot.width = width - plot.future;
    return plot;
}

static const char *earlier_name(double seconds)
{
    return seconds > (double)DAY / SECOND ? "last week" : "yesterday";
}

/* NULL unless it is the one that was asked for. */
static const Timeline *earlier_of(const Board *board, const TimelineState *state)
{
    const Timeline *timeline = board_timeline(board, state);
    bool is_it =
        timeline->earlier &&
        fabs(seconds_between(timeline->earlier->start, timeline->start) - board->compared_s) < 1;
    return is_it ? timeline->earlier : NULL;
}

static void draw_title(Canvas *canvas, Rect line, Board *board, const Pane *pane,
                       const TimelineState *state)
{
    const Timeline *timeline = board_timeline(board, state);
    Pen pen = start_rule(canvas, line);
    pen_write(&pen, board_title_role(board, pane), "Timeline");
    if (state->queue || state->actor)
        pen_printf(&pen, ROLE_TEXT, "  %s %s", state->queue ? "queue" : "actor",
                   state->queue ? state->queue : state->actor);
    else
        pen_write(&pen, ROLE_TEXT, "  the whole fleet");
    Buffer remark = {0};
    if (timeline && !board->past.framed && state->window < board_window(board))
        buffer_join(&remark, ", ", label_printf("last %s", window_names[state->window]).text);
    if (timeline && timeline->is_partial)
        buffer_join(&remark, ", ", "still loading");
    if (timeline && state->zoom > 0)
        buffer_join(&remark, ", ", label_printf("zoom x%d", 1 << state->zoom).text);
    if (timeline)
        buffer_join(
            &remark, ", ",
            label_printf("steps of %s", format_rough_duration((double)timeline->step / SECOND).text)
                .text);
    end_rule_with(&pen, buffer_text(&remark));
    buffer_free(&remark);
}

static void draw_readouts(Canvas *canvas, Rect *area, const Board *board,
                          const TimelineState *state, const Plot *plot, size_t step)
{
    const Timeline *timeline = board_timeline(board, state);
    Pen pen = pen_on(canvas, rect_take_top(area, 1), 0);
    Label time = label_printf("%sZ", axis_time(timeline, timeline_step_end(timeline, step)).text);
    int width = MAX(canvas_measure(canvas, time.text), canvas_measure(canvas, "~ yesterday")) + 1;
    pen_write_padded(&pen, ROLE_TITLE, time.text, width);
    write_readout(&pen, plot, timeline, step, ROLE_TITLE);
    if (board->compared_s == 0)
        return;
    pen = pen_on(canvas, rect_take_top(area, 1), 0);
    pen_write_padded(
        &pen, ROLE_TEXT,
        label_printf("%s %s", canvas_pick(canvas, "╌", "~"), earlier_name(board->compared_s)).text,
        width);
    if (earlier_of(board, state))
        write_readout(&pen, plot, earlier_of(board, state), step, ROLE_TEXT);
    else
        pen_write(&pen, ROLE_DIM, "not read yet");
}

static void draw_timeline(Canvas *canvas, Board *board, Pane *pane)
{
    TimelineState *state = board_page(board)->state;
    Rect area = pane->area;
    if (state->since != INSTANT_NONE && board_timeline(board, state))
        zoom_to_finding(board, state);
    bool has_plot = board_timeline(board, state) && area.width >= CURVE_GUTTER + NARROWEST_PLOT &&
                    area.height >= LEAST_HEIGHT;
    Plot plot = has_plot ? make_plot(board, state, area.width - CURVE_GUTTER) : (Plot){0};
    state->plot = plot;
    state->plot.snapshot = NULL;
    state->left = area.x + CURVE_GUTTER;
    draw_title(canvas, rect_take_top(&area, 1), board, pane, state);
    if (!board_timeline(board, state))
        canvas_write_wrapped(canvas, area, ROLE_DIM,
                             board->preferences.is_replay ? "A recording holds no timeline."
                                                          : "The history has not been read.");
    if (!has_plot)
        return;
    bool has_cursor = (state->has_cursor && !board->preferences.wall) || board->past.is_on;
    size_t step = timeline_cursor_step(board, state);
    int cursor = has_cursor ? plot_column(&plot, step) : -1;
    if (state->has_cursor)
        draw_readouts(canvas, &area, board, state, &plot, step);
    Marks marks = marks_of(plot.snapshot, board_incidents(board), plot.queue, plot.actor);
    Rect under = rect_take_bottom(
        &area, 1 + MIN(MAX(area.height / LINES_FOR_A_LINE_OF_MARKS, area.height > LEAST_HEIGHT),
                       MOST_MARK_LINES));
    under.x += CURVE_GUTTER;
    under.width -= CURVE_GUTTER;
    draw_curves(canvas, area, &plot, state->has_cursor ? earlier_of(board, state) : NULL, cursor);
    draw_axis(canvas, rect_take_top(&under, 1), &plot, cursor);
    draw_marks(canvas, under, &plot, &marks, has_cursor ? step : SIZE_MAX);
    ARRAY_FREE(marks);
}

static Heights measure_timeline(Canvas *canvas, Board *board, const Pane *pane)
{
    const TimelineState *state = board_page(board)->state;
    if (!board_timeline(board, state))
        return (Heights){.least = 2, .wanted = 2};
    int least = pane->presence == SHOWN_ON_WALL ? LEAST_HEIGHT : LEAST_HEIGHT + 2;
    return (Heights){.least = least, .wanted = state->has_cursor ? canvas->height : WANTED_HEIGHT};
}

static void click_timeline(Board *board, int x)
{
    TimelineState *state = board_page(board)->state;
    if (state->has_cursor && state->plot.width > 0 && board_timeline(board, state))
        timeline_move_cursor(board, state, (double)plot_step(&state->plot, x - state->left));
}

TimelineState *page_add_timeline(Page *page, Presence presence)
{
    static const PaneKind kind = {
        .measure = measure_timeline, .draw = draw_timeline, .click = click_timeline};
    TimelineState *state = page->state = allocate(1, sizeof *state);
    state->cursor = state->start = state->since = INSTANT_NONE;
    state->window = WINDOW_COUNT;
    state->lead = CURVE_PEAK_DUE;
    ARRAY_PUSH(page->panes, (Pane){.kind = &kind, .presence = presence});
    return state;
}

void timeline_follow(Page *page, TableId table, const Row *row)
{
    TimelineState *state = page->state;
    if (table == TABLE_FINDINGS && instant_is_finite(((const FindingRow *)row)->since))
        state->since = ((const FindingRow *)row)->since;
    state->actor = arena_string(&page->arena, actor_of(row));
    state->queue = state->actor ? NULL : arena_string(&page->arena, row->queue);
}
