/* Chooses and orders the rows that a report's JSON holds. */
#include "export/report.h"

#include "export/exploration_report.h"
#include "export/timeline_table.h"
#include "model/commands.h"
#include "model/incident.h"
#include "record/json_cell.h"
#include "record/json_writer.h"

/* A document, and the listings whose rows it will write. */
typedef struct {
    Document document;
    ARRAY(Listing) listings;
} JsonDraft;

/* Takes the listing. */
static ChosenRows rows_of(JsonDraft *draft, Listing listing)
{
    ARRAY_PUSH(draft->listings, listing);
    return (ChosenRows){.is_wanted = true, .rows = listing.rows.items, .count = listing.rows.count};
}

static Document whole_snapshot(JsonDraft *draft, const Report *report)
{
    Health health = health_of(report->snapshot, report->scope);
    Excerpt excerpt = {.status = health_word(&health), .scope = health.scope};
    for (RowSetId id = 0; id < SET_COUNT; id++) {
        if (!row_sets[id].is_in_every_snapshot && !report_has(report, id))
            continue;
        if (!row_sets[id].only_details)
            excerpt.sets[id] = rows_of(draft, report_listing(report, panel_of(id)));
        if (row_sets[id].has_details) {
            Panel whole = *panel_of(id);
            whole.membership = 0;
            excerpt.details[id] =
                rows_of(draft, listing_make(report->snapshot, &whole,
                                            &(Selection){.scope = report->scope}));
        }
    }
    return snapshot_to_document(report->snapshot, &excerpt);
}

static json_t *panel_array(JsonDraft *draft, const Report *report, const Panel *panel)
{
    LateRows rows = {.columns = stored_columns(panel->table),
                     .chosen = rows_of(draft, report_listing(report, panel))};
    return document_rows(&draft->document, rows);
}

/* In the ledger's order, which is oldest first. */
static json_t *table_array(JsonDraft *draft, const Snapshot *snapshot, TableId id)
{
    const Table *table = &snapshot->tables[id];
    ChosenRows all = {.rows = (const Row *const *)table->rows.items, .count = table->rows.count};
    return document_rows(&draft->document,
                         (LateRows){.columns = stored_columns(id), .chosen = all});
}

static json_t *job_object(JsonDraft *draft, const Snapshot *snapshot)
{
    ColumnList columns = stored_columns(TABLE_JOBS);
    const Row *row = snapshot->tables[TABLE_JOBS].rows.items[0];
    json_t *job = json_from_row(&columns, row);
    Arena arena = {0};
    JobCommands commands = commands_for_job(snapshot, (const JobRow *)row, &arena);
    json_object_set_new(job, "commands",
                        json_pack("{so so}", "retry", json_from_text(commands.retry.text), "cancel",
                                  json_from_text(commands.cancel.text)));
    arena_free(&arena);
    json_object_set_new(job, "attempts", table_array(draft, snapshot, TABLE_ATTEMPTS));
    json_object_set_new(job, "events", table_array(draft, snapshot, TABLE_JOB_EVENTS));
    return job;
}

static json_t *one_table(JsonDraft *draft, const Report *report)
{
    Instant at = report->snapshot->taken_at;
    json_t *root = json_pack("{si so}", "format", JSON_FORMAT, "taken_at",
                             json_from_text(at == INSTANT_NONE ? NULL : instant_to_iso(at).text));
    const Panel *panel = report_panel(report);
    if (panel == &incidents_panel)
        json_object_update_new(
            root, json_pack("{ss ss so}", "from",
                            instant_to_iso(report->snapshot->review->span.from).text, "to",
                            instant_to_iso(report->snapshot->review->span.to).text, "notes",
                            json_from_texts(&report->snapshot->review->notes)));
    if (report->is_one_job)
        json_object_set_new(root, "job", job_object(draft, report->snapshot));
    else
        json_object_set_new(root, table_info[panel->table].name, panel_array(draft, report, panel));
    if (report->view == &jobs_view && !report->is_one_job)
        json_object_set_new(root, "unfinished", json_boolean(report_failure(report)));
    return root;
}

static json_t *exploration(JsonDraft *draft, const Report *report)
{
    const Snapshot *snapshot = report->snapshot;
    LateRows rows = {.chosen = rows_of(draft, report_listing(report, report->panel)),
                     .convert = json_of_explored_row,
                     .context = report};
    return json_pack("{si ss ss ss ss* so}", "format", JSON_FORMAT, "taken_at",
                     instant_to_iso(snapshot->taken_at).text, "from",
                     instant_to_iso(snapshot->from).text, "to", instant_to_iso(snapshot->to).text,
                     "fleet_name", report->fleet, table_info[report->panel->table].name,
                     document_rows(&draft->document, rows));
}

static void add_timeline(JsonDraft *draft, const Report *report)
{
    json_t *root = draft->document.root;
    const char *reason = report_failure(report);
    json_object_set_new(root, "timeline",
                        reason ? json_null() : panel_array(draft, report, &timeline_panel));
    if (reason)
        json_object_set_new(json_object_get(root, "errors"), "timeline", json_from_text(reason));
}

void report_as_json(Buffer *out, const Report *report)
{
    JsonDraft draft = {0};
    if (!report->snapshot)
        draft.document.root = json_pack("{si ss so}", "format", JSON_FORMAT, "status", "UNKNOWN",
                                        "error", json_from_text(report->cause));
    else if (report->panel)
        draft.document.root = exploration(&draft, report);
    else if (report_is_one_table(report))
        draft.document.root = one_table(&draft, report);
    else
        draft.document = whole_snapshot(&draft, report);
    json_t *root = draft.document.root;
    if (report->snapshot && report->view == &timeline_view &&
        report->snapshot->own_table == TABLE_TIMELINE)
        add_timeline(&draft, report);
    if (report->what_ifs.count > 0)
        json_object_set_new(root, "what_if", json_from_texts(&report->what_ifs));
    if (report->fleet)
        json_object_set_new(root, "fleet_name", json_from_text(report->fleet));
    document_end_line(out, &draft.document);
    EACH (Listing, listing, draft.listings)
        listing_free(listing);
    ARRAY_FREE(draft.listings);
}

void snapshot_as_json(Buffer *out, Snapshot *snapshot)
{
    report_as_json(out, &(Report){.snapshot = snapshot});
}
