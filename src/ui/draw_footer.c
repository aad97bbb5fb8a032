/* The bottom of the screen: advice on the selected row, prompts, the timeline and the views. */
#include "ui/draw.h"

#include <string.h>

#include "base/format.h"

enum { TABS_FROM_HEIGHT = 7, ADVICE_FROM_HEIGHT = 16 };

static void write_hint(Pen *pen, const char *key, const char *what)
{
    if (pen_room(pen) < (int)(strlen(key) + strlen(what)) + 2)
        return;
    pen_write_last(pen, ROLE_DIM, label_printf(" %s", what).text);
    pen_write_last(pen, ROLE_KEY, label_printf(" %s", key).text);
}

static int tabs_width(int first, int last)
{
    int width = 0;
    for (int tab = first; tab <= last; tab++)
        width += (int)(strlen("0  ") + strlen(views[tab].title));
    return width;
}

static void draw_tabs(Canvas *canvas, Rect line, Board *board)
{
    Pen pen = pen_on(canvas, line, 0);
    write_hint(&pen, "q", "Quit");
    write_hint(&pen, "?", "Help");
    int active = (int)board_tab(board);
    int first = 0;
    while (first < active && tabs_width(first, MIN(active + 1, TAB_COUNT - 1)) > pen_room(&pen))
        first++;
    memset(board->tab_areas, 0, sizeof board->tab_areas);
    int tab = first;
    for (; tab < TAB_COUNT && tabs_width(tab, tab) <= pen_room(&pen); tab++) {
        board->tab_areas[tab] = (Rect){pen.x, pen.y, tabs_width(tab, tab) - 1, 1};
        pen_printf(&pen, tab == active ? ROLE_ACTIVE : ROLE_KEY, "%d ", tab);
        pen_write(&pen, tab == active ? ROLE_ACTIVE : ROLE_DIM, views[tab].title);
        pen_skip(&pen, 1);
    }
    if (tab < TAB_COUNT)
        pen_write_whole(&pen, ROLE_DIM, canvas_pick(canvas, "…", ">"));
}

static void draw_timeline_cell(Pen *pen, const ReplayNews *replay, int x, int width)
{
    Severity worst = SEVERITY_NONE;
    bool has_new = false;
    int first = x * TIMELINE_CELLS / width;
    for (int cell = first; cell < MAX((x + 1) * TIMELINE_CELLS / width, first + 1); cell++) {
        worst = MAX(worst, replay->severities[cell]);
        has_new |= replay->new_findings[cell];
    }
    const Canvas *canvas = pen->canvas;
    if ((size_t)x == replay->position * (size_t)width / MAX(replay->count, 1))
        pen_write(pen, ROLE_ACTIVE, "|");
    else if (has_new)
        pen_write(pen, role_of_severity(worst), "!");
    else if (worst > SEVERITY_INFO)
        pen_write(pen, role_of_severity(worst), canvas_pick(canvas, "━", "="));
    else
        pen_write(pen, ROLE_BORDER, canvas_pick(canvas, "─", "-"));
}

static void draw_timeline(Canvas *canvas, Rect line, Board *board)
{
    const ReplayNews *replay = &board->shown.replay;
    Pen pen = pen_on(canvas, line, 0);
    bool has_ended = replay->position + 1 >= replay->count && !replay->indexing;
    const char *state = has_ended ? "end" : "playing";
    int digits = (int)strlen(label_printf("%zu", replay->count).text);
    pen_printf(&pen, ROLE_TITLE, "%-7s %4gx %*zu/%zu%s ", board->wishes.paused ? "paused" : state,
               board->wishes.speed, digits, MIN(replay->position + 1, replay->count), replay->count,
               replay->indexing ? "+" : "");
    write_hint(&pen, "n", "Finding");
    write_hint(&pen, ", .", "Step");
    int width = pen_room(&pen);
    board->timeline_area = (Rect){pen.x, pen.y, width, line.height};
    for (int x = 0; x < width; x++)
        draw_timeline_cell(&pen, replay, x, width);
}

/* The findings come worst first, so the first that fits is the one that marked the row. */
static const FindingRow *finding_about(const Pane *pane)
{
    const Row *row = pane_row(pane);
    if (!row || pane->panel->table == TABLE_FINDINGS)
        return (const FindingRow *)row;
    EACH_ROW (const FindingRow, finding, pane->listing.snapshot, TABLE_FINDINGS) {
        bool is_about = row->actor ? text_equal(row->actor, finding->row.actor)
                                   : finding_concerns_queue(finding, row->queue);
        if (text_equal(row->mark, finding->row.mark) &&
            (is_about || text_equal(row->key, finding->subject_id)))
            return finding;
    }
    return NULL;
}

static void describe_finding(Buffer *out, const Snapshot *snapshot, const FindingRow *finding)
{
    buffer_printf(out, "%s%s: %s (%s for %s)", finding->muted == FLAG_YES ? "Muted. " : "",
                  finding->subject, finding->action, finding->kind,
                  format_rough_duration(finding->held_s).text);
    Buffer consequences = {0};
    describe_consequences(&consequences, snapshot, finding);
    if (consequences.size > 0)
        buffer_printf(out, "; it explains %s", buffer_text(&consequences));
    buffer_free(&consequences);
}

static void draw_advice(Canvas *canvas, Rect *area, Board *board)
{
    Page *page = board_listed_page(board);
    const Pane *pane = page_pane(page);
    const FindingRow *finding = finding_about(pane);
    bool is_prose =
        page->kind == PAGE_VIEW && (board->view == VIEW_FINDINGS || board->view == VIEW_EVENTS);
    Buffer text = {0};
    if (finding)
        describe_finding(&text, pane->listing.snapshot, finding);
    if (finding && is_prose)
        buffer_printf(&text, ". Evidence: %s", finding->evidence);
    if (is_prose && !finding && pane_row(pane))
        buffer_replace(&text, "%s", ((const EventRow *)pane_row(pane))->text);
    if (board->view == VIEW_FAILURES && page->kind == PAGE_VIEW && !board->preferences.is_replay)
        buffer_replace(&text, "m shows the latest error message of this row.");
    if (pane_row(pane) && pane->panel == &panels[PANEL_ERRORS] &&
        ((const ErrorRow *)pane_row(pane))->job_id)
        buffer_replace(&text, "Last in job %s%s", ((const ErrorRow *)pane_row(pane))->job_id,
                       board->preferences.is_replay ? "" : "; m shows its message.");
    if (page->kind == PAGE_VIEW)
        canvas_write_wrapped(canvas, rect_take_bottom(area, is_prose ? 3 : 1), ROLE_DIM,
                             buffer_text(&text));
    buffer_free(&text);
}

/* Whatever hides rows stays in sight, or the rest would pass for the whole. */
static void describe_selection(Buffer *out, Board *board)
{
    const Page *page = board_page(board);
    const Preferences *preferences = &board->preferences;
    if (page->filter.size > 0 || board->mode == MODE_FILTER)
        buffer_printf(out, "Filter: %s%s  ", buffer_text(&page->filter),
                      board->mode == MODE_FILTER ? "_" : "");
    if (page->only_marked)
        buffer_add(out, "Only marked rows  ");
    if (preferences->scope.queue && page->kind == PAGE_VIEW)
        buffer_printf(out, "Queue: %s  ", preferences->scope.queue);
    if (preferences->scope.actor && page->kind == PAGE_VIEW)
        buffer_printf(out, "Actor: %s  ", preferences->scope.actor);
}

static void draw_selection(Canvas *canvas, Rect *area, Board *board)
{
    Buffer text = {0};
    describe_selection(&text, board);
    Pen pen = pen_on(canvas, rect_take_bottom(area, text.size > 0), 0);
    pen_write(&pen, ROLE_INFO, buffer_text(&text));
    if (!board->preferences.wall)
        write_hint(&pen, "Esc",
                   board->trail.count > 0 && !board_page(board)->filter.size ? "Back" : "Clear");
    if (board->mode == MODE_FILTER)
        write_hint(&pen, "Enter", "Keep");
    buffer_free(&text);
}

void draw_footer(Canvas *canvas, Rect *area, Board *board)
{
    if (board->mode == MODE_PASSWORD) {
        Pen pen = pen_on(canvas, rect_take_bottom(area, 1), 0);
        pen_write(&pen, ROLE_TITLE, "Password: ");
        write_hint(&pen, "Ctrl-C", "Quit");
        return;
    }
    bool is_wall = board->preferences.wall;
    bool is_roomy = canvas->height >= TABS_FROM_HEIGHT;
    draw_tabs(canvas, rect_take_bottom(area, is_roomy && !is_wall), board);
    if (board->preferences.is_replay)
        draw_timeline(canvas, rect_take_bottom(area, is_roomy), board);
    if (board->mode == MODE_HELP || board->mode == MODE_MESSAGE)
        return;
    draw_selection(canvas, area, board);
    const char *notice = buffer_text(&board->notice);
    if (*notice) {
        int lines = canvas_write_wrapped(canvas, (Rect){.width = area->width}, ROLE_TEXT, notice);
        canvas_write_wrapped(
            canvas, rect_take_bottom(area, MIN(lines, area->height / 2)),
            board->notice_severity ? role_of_severity(board->notice_severity) : ROLE_TITLE, notice);
    } else if (canvas->height >= ADVICE_FROM_HEIGHT && !is_wall) {
        draw_advice(canvas, area, board);
    }
}
