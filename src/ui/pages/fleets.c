/* The list of all fleets. On a wall, the worst one's own overview follows it. */
#include "base/format.h"
#include "ui/pages/pages.h"

enum { TABLE_TOP_LINES = 2 };

/* The worst that a panel in its own order would list first. NULL while there is none. */
static Board *worst_fleet(Board *board)
{
    const Snapshot *all = board_snapshot(board);
    const Row *worst = NULL;
    for (size_t i = 0; all && i < all->tables[TABLE_FLEETS].rows.count; i++) {
        const FleetsRow *row = (const FleetsRow *)all->tables[TABLE_FLEETS].rows.items[i];
        /* Of two as bad, one that can be read has more to show. */
        if (!worst || row->row.severity > worst->severity ||
            (row->row.severity == worst->severity && isnan(((const FleetsRow *)worst)->due) &&
             !isnan(row->due)))
            worst = &row->row;
    }
    for (size_t i = 0; worst && i < board->all->fleets.count; i++)
        if (text_equal(board->all->fleets.items[i]->name, worst->key))
            return board->all->fleets.items[i];
    return NULL;
}

/* "2 CRITICAL   1 DISCONNECTED   9 OK" */
static void write_counts(Pen *pen, const Snapshot *all)
{
    for (int severity = SEVERITY_CRITICAL; severity >= SEVERITY_NONE; severity--) {
        Map counts = {0};
        EACH_ROW (const Row, row, all, TABLE_FLEETS)
            if ((int)row->severity == severity && row->mark)
                ++*(size_t *)map_obtain_text(&counts, row->mark, sizeof(size_t));
        EACH (const MapEntry, entry, counts.entries)
            pen_printf(pen, role_of_severity((Severity)severity), "%zu %s   ",
                       *(const size_t *)entry->record, (const char *)entry->key);
        map_free(&counts);
    }
}

static void draw_top(Canvas *canvas, Rect *area, Board *board)
{
    Pen pen = pen_on(canvas, rect_take_top(area, 1), 0);
    if (board->source_options.paused)
        pen_write_last(&pen, ROLE_WARNING_BANNER, " PAUSED ");
    write_windows(&pen, board);
    pen_write(&pen, ROLE_TITLE, "taskq-top  ");
    if (!board_snapshot(board))
        return;
    pen_printf(
        &pen, ROLE_TEXT, "%s   ",
        format_quantity((double)board_snapshot(board)->tables[TABLE_FLEETS].rows.count, "fleet")
            .text);
    write_counts(&pen, board_snapshot(board));
    if (board->preferences.wall && worst_fleet(board))
        draw_banner(canvas, area, worst_fleet(board));
}

static void draw_fleets(Canvas *canvas, Rect area, Board *board)
{
    Board *worst = board->preferences.wall ? worst_fleet(board) : NULL;
    if (!worst || !board_snapshot(worst) || board_cause(worst)) {
        draw_panes(canvas, area, board);
        return;
    }
    int wanted = TABLE_TOP_LINES + (int)board->all->fleets.count;
    draw_panes(canvas, rect_take_top(&area, MIN(wanted, area.height * 2 / 3)), board);
    Pen pen = pen_on(canvas, rect_take_top(&area, 1), 0);
    pen_write(&pen, ROLE_TITLE, worst->name);
    board_listed_page(worst)->kind->draw(canvas, area, worst);
}

const PageKind fleets_page = {.open = open_tables, .draw = draw_fleets, .draw_top = draw_top};
