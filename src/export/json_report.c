/* Chooses and orders the rows that a report's JSON holds. */
#include "export/report.h"

#include "record/json_writer.h"

static ChosenRows rows_of(const Listing *listing)
{
    return (ChosenRows){
        .is_wanted = true, .rows = listing->rows.items, .count = listing->rows.count};
}

void report_as_json(Buffer *out, const Report *report)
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
    json_end_line(out, snapshot_to_json(report->snapshot, &excerpt));
    for (RowSetId id = 0; id < SET_COUNT; id++) {
        listing_free(&sets[id]);
        listing_free(&details[id]);
    }
}

void snapshot_as_json(Buffer *out, const Snapshot *snapshot)
{
    report_as_json(out, &(Report){.snapshot = snapshot});
}
