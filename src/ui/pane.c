#include "ui/pane.h"

#include <string.h>

static void find_cursor(Pane *pane)
{
    const Listing *listing = &pane->listing;
    for (size_t i = 0; pane->cursor_key && i < listing->rows.count; i++) {
        if (strcmp(listing->rows.items[i]->key, pane->cursor_key) == 0) {
            pane->cursor = i;
            return;
        }
    }
    /* While data is missing, rows may yet come back or change their order. */
    if (snapshot_missing(listing->snapshot) & listing->panel->needs || listing->snapshot->loading)
        pane->cursor = MIN(pane->cursor, MAX(listing->rows.count, 1) - 1);
    else
        pane_move_to(pane, (double)pane->cursor);
}

static void choose_panel(Pane *pane, const Snapshot *snapshot)
{
    const Panel *own = pane->stood_in_for ? pane->stood_in_for : pane->panel;
    bool is_absent = own->stand_in && snapshot->tables[own->table].rows.count == 0 &&
                     snapshot->tables[own->stand_in->table].rows.count > 0;
    const Panel *panel = is_absent ? own->stand_in : own;
    if (panel == pane->panel)
        return;
    pane->stood_in_for = is_absent ? own : NULL;
    pane->sort = pane->sort ? panel_column(panel, pane->sort->id) : NULL;
    pane->panel = panel;
    pane->is_measured = false;
}

void pane_list(Pane *pane, const Snapshot *snapshot, Selection selection, bool ascii)
{
    if (pane->is_listed || !pane->panel)
        return;
    choose_panel(pane, snapshot);
    selection.sort = pane->sort;
    selection.inverted = pane->inverted;
    selection.own_verdict = true;
    pane->listing = listing_make(snapshot, pane->panel, &selection);
    pane->measured =
        layout_measure(&pane->listing, pane->is_measured ? &pane->measured : NULL, ascii);
    pane->is_listed = pane->is_measured = true;
    find_cursor(pane);
}

void pane_unlist(Pane *pane)
{
    listing_free(&pane->listing);
    pane->is_listed = pane->is_measured = false;
}

void pane_free(Pane *pane)
{
    pane_unlist(pane);
    replace_string(&pane->cursor_key, NULL);
}

const Row *pane_row(const Pane *pane)
{
    return pane->cursor < pane->listing.rows.count ? pane->listing.rows.items[pane->cursor] : NULL;
}

size_t pane_visible_rows(const Pane *pane)
{
    return (size_t)MAX(pane->rows_area.height - pane->extra_lines, 0);
}

int pane_row_height(const Pane *pane, size_t place)
{
    return 1 + (place < MOST_TALL_ROWS ? pane->extra_lines_at[place] : 0);
}

size_t pane_row_at(const Pane *pane, int y)
{
    size_t place = 0;
    for (int line = pane->rows_area.y; (line += pane_row_height(pane, place)) <= y;)
        place++;
    return pane->top + place;
}

void pane_move_to(Pane *pane, double index)
{
    size_t count = pane->listing.rows.count;
    if (count == 0)
        return;
    pane->cursor = (size_t)CLAMP(index, 0, (double)count - 1);
    replace_string(&pane->cursor_key, pane->listing.rows.items[pane->cursor]->key);
}

void pane_scroll_to_cursor(Pane *pane)
{
    size_t count = pane->listing.rows.count;
    size_t visible = MAX(pane_visible_rows(pane), 1);
    size_t top = MIN(pane->top, count - MIN(count, visible));
    pane->top = CLAMP(top, pane->cursor + 1 - MIN(pane->cursor + 1, visible), pane->cursor);
}

void pane_sort_by(Pane *pane, const Column *column)
{
    pane->inverted = column == pane->listing.sort && !pane->inverted;
    pane->sort = column;
    listing_free(&pane->listing);
    pane->is_listed = false;
}

void pane_shift_sort(Pane *pane, int step)
{
    const ColumnLayout *all = &pane->measured;
    for (size_t i = 0; pane->is_listed && i < all->count; i++) {
        if (all->items[i].column == pane->listing.sort ||
            (!pane->listing.sort && i + 1 == all->count)) {
            pane_sort_by(pane, all->items[(i + all->count + (size_t)step) % all->count].column);
            pane->scroll = 0; /* where the sort column is never dropped */
        }
    }
}

void pane_shift_columns(Pane *pane, int step)
{
    if (step > 0 || pane->scroll > 0)
        pane->scroll += (size_t)step;
}
