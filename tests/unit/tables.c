#include "unit.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "views/layout.h"
#include "views/view.h"

typedef ARRAY(const Panel *) Panels;

static Panels all_panels(void)
{
    Panels panels = {0};
    ARRAY_PUSH(panels, &attempts_panel);
    ARRAY_PUSH(panels, &job_events_panel);
    ARRAY_PUSH(panels, &running_panel);
    ARRAY_PUSH(panels, &queue_workers_panel);
    for (size_t i = 0; i < VIEW_COUNT; i++)
        for (size_t k = 0; k < MAX_TILES; k++)
            if (all_views[i]->tiles[k].panel)
                ARRAY_PUSH(panels, all_views[i]->tiles[k].panel);
    return panels;
}

static bool may_follow(SortValue earlier, SortValue later, bool downwards)
{
    if (!later.text && isnan(later.number))
        return true;
    if (!earlier.text && isnan(earlier.number))
        return false;
    int order = earlier.text && later.text
                    ? strcmp(earlier.text, later.text)
                    : (earlier.number > later.number) - (earlier.number < later.number);
    return !(downwards ? order < 0 : order > 0);
}

static void shuffle(Table *table)
{
    for (size_t i = table->rows.count; i > 1; i--) {
        size_t other = random_below(i);
        Row *row = table->rows.items[other];
        table->rows.items[other] = table->rows.items[i - 1];
        table->rows.items[i - 1] = row;
    }
}

static void check_order(Snapshot *snapshot, const Panel *panel, Selection selection)
{
    Listing listing = listing_make(snapshot, panel, &selection);
    /* Findings that tie keep the rank that they came with. */
    if (panel->table != TABLE_FINDINGS)
        shuffle(&snapshot->tables[panel->table]);
    Listing again = listing_make(snapshot, panel, &selection);
    const Row **rows = listing.rows.items;
    ck_assert_uint_gt(listing.rows.count, 1);
    ck_assert_mem_eq(rows, again.rows.items, listing.rows.count * sizeof(const Row *));
    for (size_t i = 1; i < listing.rows.count; i++)
        ck_assert_msg(may_follow(cell_sort_value(selection.sort, rows[i - 1]),
                                 cell_sort_value(selection.sort, rows[i]), listing.downwards),
                      "%s by %s", panel->title, selection.sort->id);
    listing_free(&listing);
    listing_free(&again);
}

START_TEST(every_column_sorts_both_ways_with_nulls_last_and_ties_that_hold_still)
{
    Snapshot *snapshot = recorded_snapshot();
    Panels panels = all_panels();
    EACH (const Panel *const, each, panels) {
        const Panel *panel = *each;
        if (panel->is_looked_up || panel == &fleets_panel || panel == &capacity_panel)
            continue;
        ColumnList columns = panel_columns(panel);
        for (size_t i = 0; i < 2 * columns.count; i++)
            check_order(snapshot, panel,
                        (Selection){.sort = columns.items[i / 2], .inverted = i % 2});
    }
    ARRAY_FREE(panels);
    snapshot_release(snapshot);
}

START_TEST(every_column_on_screen_has_its_help)
{
    Panels panels = all_panels();
    EACH (const Panel *const, each, panels) {
        const Panel *panel = *each;
        ColumnList columns = panel_columns(panel);
        for (size_t i = 0; i < columns.count; i++)
            ck_assert_msg(columns.items[i]->title && columns.items[i]->help, "%s",
                          columns.items[i]->id);
    }
    ARRAY_FREE(panels);
}

static bool cuts_a_number(const Listing *listing, const PlacedColumn *placed)
{
    Buffer text = {0};
    bool cuts = false;
    EACH (const Row *const, row, listing->rows) {
        buffer_truncate(&text, 0);
        cell_text(&text, placed->column, *row, (CellStyle){listing->snapshot->taken_at, false});
        cuts |= text_fit(NULL, buffer_text(&text), TEXT_UNLIMITED, false) > placed->width;
    }
    buffer_free(&text);
    return cuts && cell_aligns_right(placed->column);
}

START_TEST(no_width_cuts_a_number)
{
    Snapshot *snapshot = recorded_snapshot();
    Panels panels = all_panels();
    EACH (const Panel *const, each, panels) {
        const Panel *panel = *each;
        Listing listing = listing_make(snapshot, panel, &(Selection){0});
        ColumnLayout measured = layout_measure(&listing, NULL, false);
        for (int width = 20; width <= 200; width++) {
            ColumnLayout layout = layout_fit(&measured, width, listing.sort, random_below(3));
            for (const PlacedColumn *placed = layout.items; placed < layout.items + layout.count;
                 placed++)
                ck_assert_msg(!cuts_a_number(&listing, placed) &&
                                  (layout.count == 1 || placed->x + placed->width <= width),
                              "%s of %s at %d", placed->column->id, panel->title, width);
        }
        listing_free(&listing);
    }
    ARRAY_FREE(panels);
    snapshot_release(snapshot);
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, every_column_sorts_both_ways_with_nulls_last_and_ties_that_hold_still);
    tcase_add_test(tests, every_column_on_screen_has_its_help);
    tcase_add_test(tests, no_width_cuts_a_number);
}
