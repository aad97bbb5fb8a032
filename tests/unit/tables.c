#include "unit.h"

#include <math.h>
#include <string.h>

#include "analysis/explore/groups.h"
#include "base/text.h"
#include "model/incident.h"
#include "showcase.h"
#include "views/fleets.h"
#include "views/layout.h"
#include "views/plot.h"
#include "views/view.h"

typedef ARRAY(const Panel *) Panels;

static Panels all_panels(void)
{
    Panels panels = {0};
    ARRAY_PUSH(panels, &attempts_panel);
    ARRAY_PUSH(panels, &capacity_panel);
    ARRAY_PUSH(panels, &job_events_panel);
    ARRAY_PUSH(panels, &running_panel);
    ARRAY_PUSH(panels, &wait_panel);
    ARRAY_PUSH(panels, &provisioning_panel);
    ARRAY_PUSH(panels, &queue_workers_panel);
    for (size_t i = 0; i < VIEW_COUNT; i++)
        for (size_t k = 0; k < MAX_TILES; k++)
            if (all_views[i]->tiles[k].panel && !all_views[i]->tiles[k].panel->takes)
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

static Snapshot *some_groups(void)
{
    static const char *const tenants[] = {"b", NULL, "a", "b", "c"};
    Policy policy = policy_standard();
    Groups *groups = groups_new((GroupBy){{ATTRIBUTE_TENANT}, 1}, &policy);
    for (size_t i = 0; i < COUNT_OF(tenants); i++)
        groups_add(groups, &(ScannedJob){.phase = i % 3,
                                         .has_started = true,
                                         .run = (int64_t)i,
                                         .values[ATTRIBUTE_TENANT] = tenants[i]});
    Snapshot *snapshot = snapshot_new();
    groups_write(groups, true, snapshot, &(Buffer){0});
    groups_free(groups);
    return snapshot;
}

/* With two rows or more in the panel's table. */
static Snapshot *some_incidents(void)
{
    Snapshot *list = snapshot_new();
    for (int i = 0; i < 4; i++) {
        IncidentRow *incident = snapshot_obtain(
            list, TABLE_INCIDENTS, &"abcd" [i], &(bool) { false });
        incident->kind = i % 2 ? "hung_job" : "slow_drain";
        incident->subject = incident->row.key;
        incident->began_at = -i * DAY;
        incident->jobs_late = i > 0 ? 1000.0 * i : NAN;
    }
    return list;
}

static Snapshot *snapshot_for(const Panel *panel)
{
    if (panel->table == TABLE_INCIDENTS)
        return some_incidents();
    if (panel->table == TABLE_GROUPS)
        return some_groups();
    if (panel->is_looked_up)
        return showcase_jobs(panel != &jobs_panel);
    if (panel == &capacity_panel || panel->stand_in)
        return showcase_snapshot(0);
    if (panel != &fleets_panel)
        return recorded_snapshot();
    Snapshot *all = snapshot_new();
    Snapshot *one = healthy_snapshot();
    fleets_add(all, &(FleetState){.name = "one", .snapshot = one});
    fleets_add(all, &(FleetState){.name = "other", .state = "STALE", .cause = "silent"});
    snapshot_release(one);
    return all;
}

START_TEST(every_column_sorts_both_ways_with_nulls_last_and_ties_that_hold_still)
{
    Panels panels = all_panels();
    EACH (const Panel *const, panel, panels) {
        Snapshot *snapshot = snapshot_for(*panel);
        ColumnList columns = panel_columns(*panel);
        for (size_t i = 0; i < 2 * columns.count; i++)
            check_order(snapshot, *panel,
                        (Selection){.sort = columns.items[i / 2], .inverted = i % 2});
        snapshot_release(snapshot);
    }
    ARRAY_FREE(panels);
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
    Snapshot *snapshot = _i ? showcase_snapshot(0) : recorded_snapshot();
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

static const char *mark_in(const Snapshot *snapshot, const Panel *panel, const char *queue)
{
    Listing listing =
        listing_make(snapshot, panel, &(Selection){.queue = queue, .own_verdict = true});
    const char *mark = listing.rows.items[0]->mark;
    listing_free(&listing);
    return mark ? mark : "";
}

START_TEST(each_panel_marks_only_its_own_verdict)
{
    Snapshot *snapshot = showcase_snapshot(0);
    ck_assert_str_eq(mark_in(snapshot, &balance_panel, "reports"), "STARVED");
    ck_assert_str_eq(mark_in(snapshot, &provisioning_panel, "reports"), "");
    ck_assert_str_eq(mark_in(snapshot, &provisioning_panel, "widgets"), "OVERPROV");
    ck_assert_str_eq(mark_in(snapshot, &balance_panel, "widgets"), "");
    ck_assert_str_eq(mark_in(snapshot, &drain_panel, "images"), "SLOW");
    ck_assert_str_eq(mark_in(snapshot, &wait_panel, "payments"), "");
    ck_assert_str_eq(mark_in(snapshot, &queues_panel, "payments"), "FAILING");
    ck_assert_str_eq(mark_in(snapshot, &balance_panel, "exports"), "STARVED");
    ck_assert_str_eq(mark_in(snapshot, &queues_panel, "exports"), "AT-CAP");
    snapshot_release(snapshot);
}

START_TEST(a_step_is_read_out_at_a_column_that_shows_it)
{
    for (int round = 0; round < 300; round++) {
        Plot plot = {.first = random_below(50),
                     .count = 1 + random_below(170),
                     .width = 1 + (int)random_below(200)};
        for (size_t step = plot.first; step < plot.first + plot.count; step++) {
            int column = plot_column(&plot, step);
            size_t last = plot_step(&plot, column);
            bool is_shown = last == step ||
                            (last > step && (column == 0 || plot_step(&plot, column - 1) < step));
            if (!is_shown)
                ck_abort_msg("step %zu of %zu in %d columns", step - plot.first, plot.count,
                             plot.width);
        }
        ck_assert_int_eq(plot_column(&plot, plot.first + plot.count - 1), plot.width - 1);
    }
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, each_panel_marks_only_its_own_verdict);
    tcase_add_test(tests, a_step_is_read_out_at_a_column_that_shows_it);
    tcase_add_test(tests, every_column_sorts_both_ways_with_nulls_last_and_ties_that_hold_still);
    tcase_add_test(tests, every_column_on_screen_has_its_help);
    tcase_add_loop_test(tests, no_width_cuts_a_number, 0, 2);
}
