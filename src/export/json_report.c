/* The row sets hold exactly their contract's columns. What else a replay needs is apart. */
#include "export/report.h"

#include "record/json_cell.h"
#include "views/notes.h"

static json_t *row_object(const ColumnList *columns, const Row *row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < columns->count; i++)
        json_object_set_new_nocheck(object, columns->items[i]->id,
                                    json_from_cell(columns->items[i], row));
    return object;
}

static json_t *panel_array(const Report *report, PanelId id)
{
    Listing listing = report_listing(report, id);
    ColumnList columns = column_list(panels[id].table, panels[id].contract);
    json_t *array = json_array();
    EACH (const Row *const, row, listing.rows)
        if (panel_takes(&panels[id], *row))
            json_array_append_new(array, row_object(&columns, *row));
    listing_free(&listing);
    return array;
}

static bool list_has(const ColumnList *list, const Column *column)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == column)
            return true;
    return false;
}

/* Each row's key, and the columns that no row set has already given for every row. */
static json_t *details_array(const Report *report, PanelId id)
{
    const Panel *panel = &panels[id];
    bool is_given =
        panel->row_set && !panel->membership && !why_missing(report->snapshot, panel->needs);
    ColumnList given = column_list(panel->table, is_given ? panel->contract : "");
    ColumnList all = column_list(panel->table, NULL);
    ColumnList columns = column_list(panel->table, table_columns[panel->table].key);
    for (size_t i = 0; i < all.count; i++)
        if (!list_has(&given, all.items[i]) && !list_has(&columns, all.items[i]))
            columns.items[columns.count++] = all.items[i];

    Panel whole = *panel;
    whole.membership = 0;
    Selection selection = {.scope = report->scope};
    Listing listing = listing_make(report->snapshot, &whole, &selection);
    json_t *array = json_array();
    EACH (const Row *const, row, listing.rows)
        json_array_append_new(array, row_object(&columns, *row));
    listing_free(&listing);
    return array;
}

static json_t *details_object(const Report *report)
{
    static const PanelId described[] = {PANEL_QUEUES, PANEL_WAIT,    PANEL_WAIT_BY_ACTOR,
                                        PANEL_ACTORS, PANEL_WORKERS, PANEL_CRON};
    json_t *details = json_object();
    for (size_t i = 0; i < COUNT_OF(described); i++)
        if (report_has(report, described[i]))
            json_object_set_new(details, table_names[panels[described[i]].table],
                                details_array(report, described[i]));
    return details;
}

static void add_what_is_missing(json_t *root, const Snapshot *snapshot)
{
    json_t *unread = json_object();
    json_t *loading = json_array();
    json_t *omitted = json_object();
    for (Part part = 0; part < PART_COUNT; part++) {
        if (snapshot->errors[part])
            json_object_set_new(unread, part_names[part], json_from_text(snapshot->errors[part]));
        if (snapshot->loading & 1U << part)
            json_array_append_new(loading, json_string(part_names[part]));
    }
    for (TableId table = 0; table < TABLE_COUNT; table++)
        if (snapshot->tables[table].omitted > 0)
            json_object_set_new(omitted, table_names[table],
                                json_integer((json_int_t)snapshot->tables[table].omitted));
    json_object_set_new(root, "unread", unread);
    json_object_set_new(root, "loading", loading);
    json_object_set_new(root, "omitted", omitted);
}

static void add_panels(json_t *root, const Report *report)
{
    json_t *errors = json_object();
    for (PanelId id = 0; id < PANEL_FINDINGS; id++) {
        if (id == PANEL_QUEUES || !report_has(report, id))
            continue;
        const Panel *panel = &panels[id];
        const char *name = panel->row_set ? panel->row_set : table_names[panel->table];
        const char *reason = why_missing(report->snapshot, panel->needs);
        if (reason)
            json_object_set_new(errors, name, json_from_text(reason));
        json_object_set_new(root, name,
                            reason && panel->row_set ? json_null() : panel_array(report, id));
    }
    /* An empty list of findings must not pass for good health. */
    const char *reason = why_missing(report->snapshot, ~0U);
    if (reason)
        json_object_set_new(errors, "findings", json_from_text(reason));
    json_object_set_new(root, "errors", errors);
}

static int append_chunk(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

void report_as_json(Buffer *out, const Report *report)
{
    const Snapshot *snapshot = report->snapshot;
    Health health = health_of(report->snapshot, report->scope);
    ColumnList fleet_columns = column_list(TABLE_FLEET, NULL);
    /* A recording is indexed from these first members alone. */
    json_t *root = json_pack(
        "{si si ss ss s{so so so} ss so so}", "format", JSON_FORMAT, "contract_version",
        CONTRACT_VERSION, "taken_at", instant_to_iso(snapshot->taken_at).text, "window",
        window_names[snapshot->window], "source", "host", json_from_text(snapshot->host),
        "database", json_from_text(snapshot->database), "schema", json_from_text(snapshot->schema),
        "status", health_word(&health), "findings", panel_array(report, PANEL_FINDINGS), "fleet",
        row_object(&fleet_columns, &snapshot_fleet(snapshot)->row));
    json_object_set_new(root, "scope",
                        json_pack("{so so}", "queue", json_from_text(health.scope.queue), "actor",
                                  json_from_text(health.scope.actor)));
    add_panels(root, report);
    add_what_is_missing(root, snapshot);
    json_object_set_new(root, "details", details_object(report));
    json_dump_callback(root, append_chunk, out,
                       JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    buffer_add(out, "\n");
    json_decref(root);
}
