/* The bottom of the screen: advice on the selected row, prompts, a replay's bar and the views. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"
#include "rules/kinds.h"

enum { TABS_FROM_HEIGHT = 7, ADVICE_FROM_HEIGHT = 16, OVERVIEW_ADVICE_FROM_HEIGHT = 30 };

static void draw_replay_cell(Pen *pen, const ReplayState *replay, int x, int width)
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

static void draw_replay_bar(Canvas *canvas, Rect line, Board *board)
{
    const ReplayState *replay = &board->shown.replay;
    Pen pen = pen_on(canvas, line, 0);
    bool has_ended = replay->position + 1 >= replay->count && !replay->indexing;
    const char *state = has_ended ? "end" : "playing";
    int digits = (int)strlen(label_printf("%zu", replay->count).text);
    pen_printf(&pen, ROLE_TITLE, "%-7s %4gx %*zu/%zu%s ",
               board->source_options.paused ? "paused" : state, board->source_options.speed, digits,
               MIN(replay->position + 1, replay->count), replay->count,
               replay->indexing ? "+" : "");
    write_hint(&pen, "n", "Finding");
    write_hint(&pen, ", .", "Step");
    int width = pen_room(&pen);
    board->timeline_area = (Rect){pen.x, pen.y, width, line.height};
    for (int x = 0; x < width; x++)
        draw_replay_cell(&pen, replay, x, width);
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
    /* A small overview needs the line more for its findings, which say the same. */
    if (page->view == &overview_view && canvas->height < OVERVIEW_ADVICE_FROM_HEIGHT)
        return;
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
        buffer_printf(out, "%s: %s%s  ", page->kind->searches ? "Find" : "Filter",
                      buffer_text(&page->filter), board->mode == MODE_FILTER ? "_" : "");
    if (page->only_marked)
        buffer_add(out, "Only marked rows  ");
    if (preferences->scope.queues.count > 0 && page->view) {
        patterns_describe(out, "Queue: ", preferences->scope.queues);
        buffer_add(out, "  ");
    }
    if (preferences->scope.actors.count > 0 && page->view) {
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
        write_hint(&pen, "Enter", board_page(board)->kind->searches ? "Search" : "Keep");
    buffer_free(&text);
}

/* The names that fit on a line, from one that keeps the chosen one in sight. */
static void draw_choices(Canvas *canvas, Rect line, const Board *board)
{
    Places places = board_places(board);
    Pen pen = pen_on(canvas, line, 0);
    size_t chosen = board->choice % MAX(places.list.count, 1);
    for (size_t i = chosen - MIN(chosen, 1); i < places.list.count; i++) {
        const Place *place = &places.list.items[i];
        pen_write(&pen, i == chosen ? ROLE_ACTIVE : ROLE_TEXT, place->name);
        pen_printf(&pen, ROLE_DIM, " %s   ", place_kind_names[place->kind]);
    }
    if (places.list.count == 0)
        pen_write(&pen, ROLE_DIM,
                  "No view, queue, actor or worker has that name. A job needs 8 digits of its id.");
    places_free(&places);
}

static void draw_goto(Canvas *canvas, Rect *area, const Board *board)
{
    Pen pen = pen_on(canvas, rect_take_bottom(area, 1), 0);
    pen_write(&pen, ROLE_TITLE, "Go to: ");
    pen_printf(&pen, ROLE_TEXT, "%s_", buffer_text(&board->typed));
    write_hint(&pen, "Esc", "Cancel");
    write_hint(&pen, "Enter", "Open");
    write_hint(&pen, "Tab", "Next");
    draw_choices(canvas, rect_take_bottom(area, 1), board);
}

void draw_footer(Canvas *canvas, Rect *area, Board *board)
{
    if (board->mode == MODE_PASSWORD) {
        Pen pen = pen_on(canvas, rect_take_bottom(area, 1), 0);
        pen_write(&pen, ROLE_TITLE,
                  board->passwords > 0 ? "The password was refused. Password: " : "Password: ");
        write_hint(&pen, "Ctrl-C", "Quit");
        return;
    }
    if (board->mode == MODE_GOTO) {
        draw_goto(canvas, area, board);
        return;
    }
    bool is_wall = board->preferences.wall;
    bool is_roomy = canvas->height >= TABS_FROM_HEIGHT;
    EACH (Page, page, board->view_pages)
        page->tab_area = (Rect){0};
    if (is_roomy && !is_wall)
        draw_tabs(canvas, area, board);
    if (board->preferences.is_replay)
        draw_replay_bar(canvas, rect_take_bottom(area, is_roomy), board);
    if (board->mode == MODE_HELP || board->mode == MODE_MESSAGE)
        return;
    if (canvas->height >= ADVICE_FROM_HEIGHT && !is_wall)
        draw_next_steps(canvas, rect_take_bottom(area, 1), board);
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
