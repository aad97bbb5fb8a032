/* Chooses and orders the rows that a report's JSON holds. */
#include "export/report.h"

#include "export/timeline_table.h"
#include "record/json_cell.h"
#include "record/json_writer.h"

static ChosenRows rows_of(const Listing *listing)
{
    return (ChosenRows){
        .is_wanted = true, .rows = listing->rows.items, .count = listing->rows.count};
}

static json_t *whole_snapshot(const Report *report)
{
    Health health = health_of(report->snapshot, report->scope);
    Excerpt excerpt = {.status = health_word(&health), .scope = health.scope};
    Listing sets[SET_COUNT] = {0};
    Listing details[SET_COUNT] = {0};
    for (RowSetId id = 0; id < SET_COUNT; id++) {
        if (!row_sets[id].is_in_every_snapshot && !report_has(report, id))
            continue;
        if (!row_sets[id].only_details) {
            sets[id] = report_listing(report, panel_of(id));
            excerpt.sets[id] = rows_of(&sets[id]);
        }
        if (row_sets[id].has_details) {
            Panel whole = *panel_of(id);
            whole.membership = 0;
            details[id] =
                listing_make(report->snapshot, &whole, &(Selection){.scope = report->scope});
            excerpt.details[id] = rows_of(&details[id]);
        }
    }
    json_t *root = snapshot_to_json(report->snapshot, &excerpt);
    for (RowSetId id = 0; id < SET_COUNT; id++) {
        listing_free(&sets[id]);
        listing_free(&details[id]);
    }
    return root;
}

static json_t *panel_array(const Report *report, const Panel *panel)
{
    Listing listing = report_listing(report, panel);
    ColumnList columns = stored_columns(panel->table);
    json_t *array = json_array();
    EACH (const Row *const, row, listing.rows)
        json_array_append_new(array, json_from_row(&columns, *row));
    listing_free(&listing);
    return array;
}

/* In the ledger's order, which is oldest first. */
static json_t *table_array(const Snapshot *snapshot, TableId table)
{
    ColumnList columns = stored_columns(table);
    json_t *array = json_array();
    EACH_ROW (const Row, row, snapshot, table)
        json_array_append_new(array, json_from_row(&columns, row));
    return array;
}

static json_t *job_object(const Snapshot *snapshot)
{
    ColumnList columns = stored_columns(TABLE_JOBS);
    json_t *job = json_from_row(&columns, snapshot->tables[TABLE_JOBS].rows.items[0]);
    json_object_set_new(job, "attempts", table_array(snapshot, TABLE_ATTEMPTS));
    json_object_set_new(job, "events", table_array(snapshot, TABLE_JOB_EVENTS));
    return job;
}

static json_t *one_table(const Report *report)
{
    Instant at = report->snapshot->taken_at;
    json_t *root = json_pack("{si so}", "format", JSON_FORMAT, "taken_at",
                             json_from_text(at == INSTANT_NONE ? NULL : instant_to_iso(at).text));
    const Panel *panel = report_panel(report);
    if (report->is_one_job)
        json_object_set_new(root, "job", job_object(report->snapshot));
    else
        json_object_set_new(root, table_info[panel->table].name, panel_array(report, panel));
    return root;
}

static void add_timeline(json_t *root, const Report *report)
{
    const char *reason = report_failure(report);
    json_object_set_new(root, "timeline",
                        reason ? json_null() : panel_array(report, &timeline_panel));
    if (reason)
        json_object_set_new(json_object_get(root, "errors"), "timeline", json_from_text(reason));
}

void report_as_json(Buffer *out, const Report *report)
{
    json_t *root = NULL;
    if (!report->snapshot)
        root = json_pack("{si ss so}", "format", JSON_FORMAT, "status", "UNKNOWN", "error",
                         json_from_text(report->cause));
    else
        root = report_is_one_table(report) ? one_table(report) : whole_snapshot(report);
    if (report->snapshot && report->view == &timeline_view &&
        report->snapshot->own_table == TABLE_TIMELINE)
        add_timeline(root, report);
    if (report->what_ifs.count > 0)
        json_object_set_new(root, "what_if", json_from_texts(&report->what_ifs));
    if (report->fleet)
        json_object_set_new(root, "fleet_name", json_from_text(report->fleet));
    json_end_line(out, root);
}

void snapshot_as_json(Buffer *out, Snapshot *snapshot)
{
    report_as_json(out, &(Report){.snapshot = snapshot});
}
