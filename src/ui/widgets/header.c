/* The top of the screen: whose numbers these are, how fresh, and the fleet's totals. */
#include "ui/widgets/widgets.h"

#include <math.h>

#include "base/format.h"
#include "views/graph.h"

enum {
    NARROW_WIDTH = 90,
    SHORTEST_SOURCE = 12,
    WINDOWS_WIDTH = 16,
    CAUSE_LINES = 3,
    FLEET_LINE_FROM_HEIGHT = 8
};

static void write_status(Pen *pen, const Board *board, Status status)
{
    static const Role roles[] = {
        [STATUS_LIVE] = ROLE_OK,
        [STATUS_LOADING] = ROLE_WARNING,
        [STATUS_STALE] = ROLE_CRITICAL_BANNER,
        [STATUS_DISCONNECTED] = ROLE_CRITICAL_BANNER,
        [STATUS_PAUSED] = ROLE_WARNING_BANNER,
        [STATUS_REPLAY] = ROLE_ACTIVE,
        [STATUS_PAST] = ROLE_WARNING_BANNER,
    };
    const char *word = status_word(status);
    bool shows_age =
        roles[status] >= ROLE_WARNING_BANNER && status != STATUS_PAST && board->shown.refreshes > 0;
    Label text = shows_age ? label_printf(" %s %s old ", word, board_age_text(board).text)
                           : label_printf(" %s ", word);
    if (!pen_write_last(pen, roles[status], text.text) && !pen_write_last(pen, roles[status], word))
        pen_write(pen, roles[status], word);
}

static void describe_pace(Buffer *out, const Board *board, Status status)
{
    const SourceState *state = &board->shown;
    if (status == STATUS_LOADING && state->refreshes > 0) {
        double progress = board_snapshot(board) ? state->progress : 0;
        buffer_add(out, " ");
        graph_bar(out, progress, BAR_WIDTH, board->preferences.ascii);
        buffer_printf(out, " %2.0f%%", MIN(floor(progress * 100), 99));
    } else if (status == STATUS_PAST && board_snapshot(board) && board_present(board)) {
        double ago_s =
            seconds_between(board_snapshot(board)->taken_at, board_present(board)->taken_at);
        buffer_printf(out, " %s ago", format_rough_duration(ago_s).text);
    } else if (status == STATUS_LIVE && state->loading) {
        buffer_printf(out, " %5s still reading", format_duration(state->cost_s).text);
    } else if (status == STATUS_LIVE) {
        buffer_printf(out, " %5s every %s", format_duration(state->cost_s).text,
                      format_duration(state->interval_s).text);
    }
}

void write_windows(Pen *pen, Board *board)
{
    bool has_room = pen_room(pen) >= WINDOWS_WIDTH;
    for (Window window = WINDOW_COUNT; window-- > 0;) {
        bool is_chosen = window == board_window(board);
        Label text = label_printf(is_chosen ? "[%s]" : "%s", window_names[window]);
        int end = pen->end;
        if ((is_chosen || has_room) && pen_write_last(pen, ROLE_TEXT, " "))
            pen_write_last(pen, is_chosen ? ROLE_TITLE : ROLE_DIM, text.text);
        board->window_areas[window] = (Rect){pen->end, pen->y, end - pen->end, 1};
    }
    pen_write_last(pen, ROLE_TEXT, " ");
}

static void write_source(Pen *pen, const Board *board)
{
    if (pen_write_whole(pen, ROLE_TITLE, board_has_siblings(board) ? board->name : "taskq-top"))
        pen_skip(pen, 2);
    const Snapshot *any = board->shown.snapshots[0];
    any = board_snapshot(board) ? board_snapshot(board) : any;
    if (!any)
        return;
    /* The host gives way first: a socket's folder can be long, and says little. */
    Buffer ledger = {0};
    buffer_printf(&ledger, "/%s.%s", any->database, any->schema);
    int host_room = pen_room(pen) - canvas_measure(pen->canvas, buffer_text(&ledger));
    host_room = MIN(MAX(host_room, pen_room(pen) / 3), canvas_measure(pen->canvas, any->host));
    pen_write_padded(pen, ROLE_TEXT, any->host, host_room);
    pen_write(pen, ROLE_TEXT, buffer_text(&ledger));
    buffer_free(&ledger);
}

static bool is_of_another_day(const Board *board)
{
    const Snapshot *present = board_present(board);
    return !present || instant_floor(present->taken_at, DAY) !=
                           instant_floor(board_snapshot(board)->taken_at, DAY);
}

static void draw_title_line(Canvas *canvas, Rect line, Board *board)
{
    Status status = board_status(board);
    const Snapshot *snapshot = board_snapshot(board);
    Pen pen = pen_on(canvas, line, 0);
    Buffer pace = {0};
    describe_pace(&pace, board, status);
    Label clock = {""};
    if (snapshot)
        clock = status == STATUS_REPLAY || is_of_another_day(board)
                    ? instant_to_date(snapshot->taken_at)
                    : instant_to_clock(snapshot->taken_at);
    int reserved = canvas_measure(canvas, " DISCONNECTED 59m59s old ") + WINDOWS_WIDTH / 2;
    if (pen_room(&pen) > reserved + WINDOWS_WIDTH + SHORTEST_SOURCE)
        pen_write_last(&pen, ROLE_DIM, buffer_text(&pace));
    if (pen_room(&pen) > reserved + SHORTEST_SOURCE)
        pen_write_last(&pen, ROLE_TEXT, label_printf(" %s", clock.text).text);
    buffer_free(&pace);
    write_status(&pen, board, status);
    write_windows(&pen, board);
    write_source(&pen, board);
}

static void draw_fleet_line(Canvas *canvas, Rect line, const Board *board)
{
    if (!board_snapshot(board))
        return;
    Notes notes = {0};
    notes_about_fleet(&notes, board_snapshot(board));
    Pen pen = pen_on(canvas, line, 0);
    Status status = board_status(board);
    bool is_old = status == STATUS_STALE || status == STATUS_DISCONNECTED;
    EACH (const Note, note, notes.list) {
        if (!pen_write_whole(&pen, is_old ? ROLE_STALE : role_of_severity(note->severity),
                             note->text))
            break;
        pen_skip(&pen, line.width > NARROW_WIDTH ? 3 : 2);
    }
    notes_free(&notes);
}

static void draw_alarm(Canvas *canvas, Rect *area, Role role, const char *text)
{
    Rect most = {area->x, area->y, area->width, CLAMP(area->height / 4, 1, CAUSE_LINES)};
    int lines = canvas_write_wrapped(canvas, most, role, text);
    rect_take_top(area, MIN(lines, most.height));
}

/* The past must not hide what is happening meanwhile. */
static void draw_visit(Canvas *canvas, Rect *area, const Board *board)
{
    const FindingRow *finding = board_critical_since(board, board->past.since);
    Rect line = rect_take_top(area, finding != NULL);
    Pen pen = pen_on(canvas, line, 0);
    if (finding) {
        pen_printf(&pen, ROLE_TEXT, "NEW, now: CRIT %s %s: %s", finding->kind, finding->subject,
                   finding->evidence);
        canvas_set_role(canvas, line, ROLE_CRITICAL_BANNER);
    }
    Buffer text = {0};
    buffer_add(&text, "Esc returns to the present.");
    if (board->past.remark)
        buffer_join(&text, " ", board->past.remark);
    if (canvas->height >= FLEET_LINE_FROM_HEIGHT)
        draw_alarm(canvas, area, ROLE_INFO, buffer_text(&text));
    buffer_free(&text);
}

static void draw_siblings(Canvas *canvas, Rect *area, const Board *board)
{
    const Snapshot *all = board_snapshot(board->all->list);
    if (!all)
        return;
    Buffer names = {0};
    EACH_ROW (const FleetsRow, fleet, all, TABLE_FLEETS)
        if (fleet->row.severity == SEVERITY_CRITICAL && !text_equal(fleet->fleet, board->name))
            buffer_join(&names, ", ", fleet->fleet);
    Pen pen = pen_on(canvas, rect_take_top(area, names.size > 0), 0);
    write_hint(&pen, "Esc", "Fleets");
    pen_printf(&pen, ROLE_CRITICAL, "Other fleets in trouble: %s", buffer_text(&names));
    buffer_free(&names);
}

void draw_header(Canvas *canvas, Rect *area, Board *board)
{
    draw_title_line(canvas, rect_take_top(area, 1), board);
    if (board_cause(board)) {
        bool retries = board->shown.trouble && !board->source_options.paused;
        Buffer cause = {0};
        buffer_printf(&cause, "%s%s", board_cause(board), retries ? "; trying again" : "");
        draw_alarm(canvas, area, ROLE_CRITICAL, buffer_text(&cause));
        buffer_free(&cause);
    }
    if (canvas->height >= FLEET_LINE_FROM_HEIGHT)
        draw_fleet_line(canvas, rect_take_top(area, 1), board);
    if (board->past.is_on)
        draw_visit(canvas, area, board);
    if (board_has_siblings(board) && canvas->height >= FLEET_LINE_FROM_HEIGHT)
        draw_siblings(canvas, area, board);
    if (*board->latest.notice)
        draw_alarm(canvas, area, ROLE_WARNING, board->latest.notice);
}
