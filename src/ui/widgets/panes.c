/* Shares the screen among the panes of a page. */
#include "ui/widgets/timeline.h"

#include "ui/widgets/widgets.h"
#include <assert.h>

enum { TWO_COLUMN_WIDTH = 150, FIRST_COLUMN_PERCENT = 56, GUTTER = 2 };

/* Panes side by side. */
typedef struct {
    Heights heights;
    int height;
    bool has_focus;
    bool leads;
    bool stays_open;
} Band;

typedef ARRAY(Band) Bands;

void page_add_tables(Page *page, const Tile tiles[MAX_TILES])
{
    for (const Tile *tile = tiles; tile < tiles + MAX_TILES && (tile->panel || tile->is_timeline);
         tile++) {
        if (tile->is_timeline) {
            page_add_timeline(page, tile->presence);
            continue;
        }
        if (tile->has_focus)
            page->focus = page->panes.count;
        ARRAY_PUSH(page->panes, (Pane){.kind = &table_pane,
                                       .panel = tile->panel,
                                       .presence = tile->presence,
                                       .beside_previous = tile->beside_previous});
    }
}

/*
 * Beside other panes, a remark is made once. A failure is repeated wherever it costs numbers.
 * A caveat that always holds is only in the help.
 */
static void gather_notes(const Page *page, Pane *pane, Map *said)
{
    if (!pane->panel || (pane->panel->is_folded && page->subject))
        return;
    const Lookup *lookup = &page->answer.lookup;
    if (pane->panel->is_looked_up && *lookup->text && pane->listing.unfiltered > 0)
        notes_add(&pane->notes, SEVERITY_INFO, "%s", lookup->text);
    Notes all = {0};
    notes_about_panel(&all, pane->listing.snapshot, pane->panel);
    EACH (const Note, note, all.list) {
        bool *was_said = map_obtain_text(said, note->text, sizeof *was_said);
        if (note->severity == SEVERITY_CRITICAL || (note->severity && !*was_said))
            notes_add(&pane->notes, note->severity, "%s", note->text);
        *was_said = true;
    }
    notes_free(&all);
}

static void place_across(Rect area, Page *page)
{
    EACH_PANE (pane, page) {
        pane->area = pane->rows_area = (Rect){area.x, area.y, area.width, 0};
        if (pane->beside_previous && area.width >= TWO_COLUMN_WIDTH) {
            pane[-1].area.width = area.width * FIRST_COLUMN_PERCENT / 100;
            pane->area.x += pane[-1].area.width + GUTTER;
            pane->area.width -= pane[-1].area.width + GUTTER;
        }
    }
}

static Bands make_bands(Canvas *canvas, Rect area, Board *board)
{
    Page *page = board_page(board);
    Bands bands = {0};
    Map said = {0};
    EACH_PANE (pane, page) {
        if (!pane->is_shown)
            continue;
        if (pane->area.x == area.x || bands.count == 0)
            ARRAY_PUSH(bands, (Band){0});
        pane->band = bands.count - 1;
        Band *band = ARRAY_LAST(bands);
        gather_notes(page, pane, &said);
        Heights heights = pane->kind->measure(canvas, board, pane);
        band->heights.least = MAX(band->heights.least, heights.least);
        band->heights.wanted = MAX(band->heights.wanted, heights.wanted);
        band->heights.for_marked = MAX(band->heights.for_marked, heights.for_marked);
        band->has_focus |= pane == page_pane(page);
        band->leads = pane->kind->leads || (pane->panel && pane->panel->is_folded);
        band->stays_open = pane->presence == SHOWN_ON_WALL;
    }
    map_free(&said);
    return bands;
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

/*
 * On a very short screen the focused pane has it all. On a small wall nobody can open a closed
 * pane, and it comes by turn, so its title is not worth a line.
 */
static bool has_room_for_titles(const Band *bands, size_t count, int total, bool is_wall)
{
    int needed = is_wall ? 0 : (int)count + 2;
    for (size_t i = 0; is_wall && i < count; i++)
        needed += bands[i].heights.least;
    return total >= needed;
}

/* Nobody can scroll a wall, so marked rows go before info findings, charts and healthy rows. */
static void grow_for_marked_rows(Band *bands, const Band *end, int for_findings, int total,
                                 int *spare)
{
    for (Band *band = bands; band < end; band++)
        grow(band, band->leads ? MIN(band->heights.for_marked, for_findings) : 0, spare);
    for (Band *band = bands; band < end; band++)
        if (band->heights.for_marked > 0)
            open_band(band, spare);
    for (int height = 1; height <= total; height++)
        for (Band *band = bands; band < end; band++)
            if (band->height >= band->heights.least)
                grow(band, MIN(height, band->heights.for_marked), spare);
    for (Band *band = bands; band < end; band++)
        open_band(band, spare);
}

static void share_heights(Band *bands, size_t count, int total, bool is_wall)
{
    Band *end = bands + count;
    int spare = total;
    bool keeps_titles = has_room_for_titles(bands, count, total, is_wall);
    for (Band *band = bands; band < end; band++)
        grow(band, keeps_titles, &spare);
    for (Band *band = bands; band < end; band++)
        grow(band, band->has_focus ? band->heights.least : 0, &spare);
    for (Band *band = bands; band < end; band++)
        grow(band, band->stays_open ? band->heights.least : 0, &spare);
    if (is_wall)
        grow_for_marked_rows(bands, end, keeps_titles ? total / 4 : total * 2 / 5, total, &spare);
    for (Band *band = bands; band < end; band++)
        grow(band, band->leads ? total * 2 / 5 : 0, &spare);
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

void draw_panes(Canvas *canvas, Rect area, Board *board)
{
    Page *page = board_page(board);
    place_across(area, page);
    Bands bands = make_bands(canvas, area, board);
    share_heights(bands.items, bands.count, area.height, board->preferences.wall);
    Rect line = {0};
    EACH_PANE (pane, page) {
        if (!pane->is_shown)
            continue;
        assert(bands.items && pane->band < bands.count);
        if (pane->area.x == area.x)
            line = rect_take_top(&area, bands.items[pane->band].height);
        pane->area.y = line.y;
        pane->area.height = line.height;
        pane->kind->draw(canvas, board, pane);
        notes_free(&pane->notes);
    }
    ARRAY_FREE(bands);
}
