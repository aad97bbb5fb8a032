/* The bottom of the screen: advice on the selected row, prompts, the timeline and the views. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"
#include "rules/kinds.h"

enum { TABS_FROM_HEIGHT = 7, ADVICE_FROM_HEIGHT = 16 };

static void write_hint(Pen *pen, const char *key, const char *what)
{
    if (pen_room(pen) < (int)(strlen(key) + strlen(what)) + 2)
        return;
    pen_write_last(pen, ROLE_DIM, label_printf(" %s", what).text);
    pen_write_last(pen, ROLE_KEY, label_printf(" %s", key).text);
}

/* A twin has no tab of its own. */
static int tabs_width(const Page *first, const Page *last)
{
    int width = 0;
    for (const Page *page = first; page <= last; page++)
        width += page->view->key ? (int)(strlen("0  ") + strlen(page->title)) : 0;
    return width;
}

static void draw_tabs(Canvas *canvas, Rect line, Board *board)
{
    Pen pen = pen_on(canvas, line, 0);
    write_hint(&pen, "q", "Quit");
    write_hint(&pen, "?", "Help");
    Page *page = board->view_pages.items;
    const Page *last = ARRAY_LAST(board->view_pages);
    const Page *active = page;
    EACH (Page, each, board->view_pages) {
        each->tab_area = (Rect){0};
        active = each->view == board_tab(board) ? each : active;
    }
    while (page < active && tabs_width(page, MIN(active + 1, last)) > pen_room(&pen))
        page++;
    for (; page <= last && tabs_width(page, page) <= pen_room(&pen); page++) {
        if (!page->view->key)
            continue;
        page->tab_area = (Rect){pen.x, pen.y, tabs_width(page, page) - 1, 1};
        pen_printf(&pen, page == active ? ROLE_ACTIVE : ROLE_KEY, "%s ", page->view->key);
        pen_write(&pen, page == active ? ROLE_ACTIVE : ROLE_DIM, page->title);
        pen_skip(&pen, 1);
    }
    if (page <= last)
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
    Buffer text = {0};
    if (finding)
        describe_finding(&text, pane->listing.snapshot, finding);
    if (pane_row(pane) && pane->panel->advise)
        pane->panel->advise(&text, pane_row(pane), !board->preferences.is_replay);
    canvas_write_wrapped(canvas, rect_take_bottom(area, page->advice_lines), ROLE_DIM,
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
    if (preferences->scope.queues.count > 0 && !page->kind->select) {
        patterns_describe(out, "Queue: ", preferences->scope.queues);
        buffer_add(out, "  ");
    }
    if (preferences->scope.actors.count > 0 && !page->kind->select) {
        patterns_describe(out, "Actor: ", preferences->scope.actors);
        buffer_add(out, "  ");
    }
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
