/* Shares the screen among the parts of a page. */
#include "ui/draw.h"

enum { TWO_COLUMN_WIDTH = 150, FIRST_COLUMN_PERCENT = 56, GUTTER = 2 };

/* Panes side by side. */
typedef struct {
    Heights heights;
    int height;
    bool has_focus;
    bool is_findings;
} Band;

typedef struct {
    Band bands[MAX_PANES];
    size_t count;
    size_t band_of[MAX_PANES];
    Notes notes[MAX_PANES];
} Arrangement;

Pen start_rule(Canvas *canvas, Rect area)
{
    Pen pen = pen_on(canvas, area, 0);
    pen_write_whole(&pen, ROLE_BORDER, canvas_pick(canvas, "── ", "-- "));
    return pen;
}

void end_rule(Pen *pen)
{
    pen_skip(pen, 1);
    pen_fill(pen, ROLE_BORDER, canvas_pick(pen->canvas, "─", "-"));
}

Role title_role(Board *board, const Pane *pane)
{
    Page *page = board_page(board);
    bool has_focus = pane == page_pane(page) && page->pane_count > 1 && !board->preferences.wall;
    return has_focus ? ROLE_ACTIVE : ROLE_TITLE;
}

/* Beside other panes, a remark is made once. A failure is repeated wherever it costs numbers. */
static void gather_notes(Notes *notes, const Page *page, const Pane *pane, Map *said)
{
    if (!pane->panel || (pane->panel == &panels[PANEL_TOP_FINDINGS] && page->kind != PAGE_VIEW))
        return;
    Notes all = {0};
    notes_about_panel(&all, pane->listing.snapshot, pane->panel);
    EACH (const Note, note, all.list) {
        bool *was_said = map_obtain_text(said, note->text, sizeof *was_said);
        if (note->severity == SEVERITY_CRITICAL || !*was_said)
            notes_add(notes, note->severity, "%s", note->text);
        *was_said = true;
    }
    notes_free(&all);
}

static void make_bands(const Canvas *canvas, Rect area, Page *page, Arrangement *arrangement)
{
    Map said = {0};
    EACH_PANE (pane, page) {
        size_t index = (size_t)(pane - page->panes);
        pane->area = pane->rows_area = (Rect){area.x, area.y, area.width, 0};
        if (pane->beside_previous && area.width >= TWO_COLUMN_WIDTH) {
            pane[-1].area.width = area.width * FIRST_COLUMN_PERCENT / 100;
            pane->area.x += pane[-1].area.width + GUTTER;
            pane->area.width -= pane[-1].area.width + GUTTER;
        }
        arrangement->count += pane->is_shown && pane->area.x == area.x;
        arrangement->band_of[index] = arrangement->count - 1;
    }
    EACH_PANE (pane, page) {
        if (!pane->is_shown)
            continue;
        size_t index = (size_t)(pane - page->panes);
        Band *band = &arrangement->bands[arrangement->band_of[index]];
        gather_notes(&arrangement->notes[index], page, pane, &said);
        Heights heights = pane->panel ? table_heights(canvas, pane, &arrangement->notes[index])
                                      : chart_heights(page, pane->area.width);
        band->heights.least = MAX(band->heights.least, heights.least);
        band->heights.wanted = MAX(band->heights.wanted, heights.wanted);
        band->has_focus |= index == page->focus;
        band->is_findings = pane->panel == &panels[PANEL_TOP_FINDINGS];
    }
    map_free(&said);
}

static void grow(Band *band, int height, int *spare)
{
    int more = CLAMP(MIN(height, band->heights.wanted) - band->height, 0, *spare);
    band->height += more;
    *spare -= more;
}

static void open_band(Band *band, int *spare)
{
    if (band->heights.least - band->height <= *spare)
        grow(band, band->heights.least, spare);
}

static void share_heights(Arrangement *arrangement, int total)
{
    Band *bands = arrangement->bands;
    Band *end = bands + arrangement->count;
    int spare = total;
    /* On a very short screen the focused pane has it all. Otherwise each keeps its title. */
    for (Band *band = bands; band < end && total >= (int)arrangement->count + 2; band++)
        grow(band, 1, &spare);
    for (Band *band = bands; band < end; band++)
        grow(band, band->has_focus ? band->heights.least : 0, &spare);
    for (Band *band = bands; band < end; band++)
        grow(band, band->is_findings ? total * 2 / 5 : 0, &spare);
    for (Band *band = bands; band < end; band++)
        grow(band, band->has_focus ? total / 3 : 0, &spare);
    for (Band *band = bands; band < end; band++)
        open_band(band, &spare);
    for (int height = 1; height <= total; height++)
        for (Band *band = bands; band < end; band++)
            grow(band, band->height >= band->heights.least ? height : 0, &spare);
    /* What nobody wants sets the bands apart, and the rest goes under the last. */
    for (Band *band = bands; band < end && spare >= (int)(end - band); band++) {
        int more = band + 1 < end ? 1 : spare;
        band->height += band->height >= band->heights.least ? more : 0;
        spare -= more;
    }
}

static void draw_page(Canvas *canvas, Rect area, Board *board)
{
    Page *page = board_listed_page(board);
    if (page->kind != PAGE_VIEW)
        draw_facts(canvas, &area, board);
    Arrangement arrangement = {0};
    make_bands(canvas, area, page, &arrangement);
    share_heights(&arrangement, area.height);
    Rect line = {0};
    EACH_PANE (pane, page) {
        size_t index = (size_t)(pane - page->panes);
        if (!pane->is_shown)
            continue;
        if (pane->area.x == area.x)
            line = rect_take_top(&area, arrangement.bands[arrangement.band_of[index]].height);
        pane->area.y = line.y;
        pane->area.height = line.height;
        if (pane->panel)
            draw_table(canvas, board, pane, &arrangement.notes[index]);
        else
            draw_charts(canvas, board, pane);
        notes_free(&arrangement.notes[index]);
    }
}

static void draw_absence(Canvas *canvas, Rect area, const Board *board)
{
    const char *window = window_names[board_window(board)];
    Pen pen = pen_on(canvas, area, area.height > 2);
    if (board->preferences.is_replay)
        pen_write(&pen, ROLE_DIM, "Opening the recording.");
    else if (board->wishes.paused)
        pen_printf(&pen, ROLE_DIM, "The %s window was not loaded before the pause. Space goes on.",
                   window);
    else if (board->shown.trouble && board->mode != MODE_PASSWORD)
        pen_printf(&pen, ROLE_DIM, "No data for the %s window yet.", window);
    else if (board->shown.refreshes > 0)
        pen_printf(&pen, ROLE_DIM, "Loading the %s window.", window);
    else
        pen_write(&pen, ROLE_DIM, "Connecting to the database.");
}

void draw_board(Canvas *canvas, Board *board)
{
    board->width = canvas->width;
    board->height = canvas->height;
    Rect area = {0, 0, canvas->width, canvas->height};
    draw_header(canvas, &area, board);
    draw_footer(canvas, &area, board);
    if (board->mode == MODE_HELP || board->mode == MODE_MESSAGE) {
        draw_sheet(canvas, area, board);
        return;
    }
    if (board->preferences.wall)
        draw_banner(canvas, &area, board);
    if (board_snapshot(board))
        draw_page(canvas, area, board);
    else
        draw_absence(canvas, area, board);
    Status status = board_status(board);
    if (status == STATUS_STALE || status == STATUS_DISCONNECTED)
        canvas_set_role(canvas, area, ROLE_STALE);
}
