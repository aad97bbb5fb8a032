/* Every finding as a table, and the causes alone as sentences. */
#include "base/format.h"
#include "views/notes.h"
#include "views/view.h"

#define ROW FindingRow
#define FINDINGS                                                                                   \
    .title = "Findings", .table = TABLE_FINDINGS, .sort = FIELD_SEVERITY,                          \
    .copies = FIELD_ID(ROW, command), .add_notes = add_notes

static void add_notes(Notes *notes, const Snapshot *snapshot)
{
    const Table *unjudged = &snapshot->tables[TABLE_UNJUDGED];
    /* A part that failed has a note of its own. */
    if (unjudged->rows.count > 0 && !snapshot_missing(snapshot)) {
        const UnjudgedRow *first = (const UnjudgedRow *)unjudged->rows.items[0];
        size_t others = unjudged->rows.count + unjudged->omitted - 1;
        notes_add(notes, SEVERITY_WARNING, "Cannot judge %s for %s%s: %s.", first->kind,
                  first->subject, others > 0 ? label_printf(" and %zu more", others).text : "",
                  first->reason);
    }
    const char *grants = snapshot_fleet(snapshot)->missing_grants;
    if (grants)
        notes_add(notes, SEVERITY_INFO, "Some rules are blind without SELECT on %s.", grants);
    if (has_untracked_schedule(snapshot))
        notes_add(notes, SEVERITY_INFO,
                  "Some schedules are not tracked, so whether they keep up is unknown.");
}

static void add_evidence(Buffer *advice, const Row *row, bool is_live)
{
    (void)is_live;
    buffer_printf(advice, ". Evidence: %s", ((const FindingRow *)row)->evidence);
}

const Panel findings_panel = {
    .set = &row_sets[SET_FINDINGS],
    FINDINGS,
    .fields = {SHOW(row.severity, 0), SHOW(kind, 0), SHOW(subject, 0), SHOW(held_s, 1),
               SHOW(evidence, 0), SHOW(action, 2), SHOW(cause, 3), SHOW(muted, 4)},
    .advise = add_evidence,
};

const Panel top_findings_panel = {
    FINDINGS,
    .fields = {SHOW(row.severity, 0), SHOW(subject, 0), SHOW(kind, 3), SHOW(held_s, 1),
               SHOW(evidence, 0), SHOW(action, 2)},
    .is_folded = true,
};

const Panel unjudged_panel = {.table = TABLE_UNJUDGED, .sort = FIELD_ID(UnjudgedRow, subject)};

const View findings_view = {
    .name = "findings",
    .title = "Findings",
    .key = "9",
    .tiles = {{.panel = &findings_panel}},
    .prints = {&findings_panel},
    .advice_lines = 3,
};
