/* The tables and the --check summary, as plain text. */
#include "export/report.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "views/layout.h"
#include "views/notes.h"

enum { LONGEST_LINE = 2000 };

/* Takes the line, which may hold the ledger's text, and empties it. */
static void end_line(Buffer *out, Buffer *line, bool ascii)
{
    while (line->size > 0 && line->bytes[line->size - 1] == ' ')
        buffer_truncate(line, line->size - 1);
    text_fit(out, buffer_text(line), LONGEST_LINE, ascii);
    buffer_add(out, "\n");
    buffer_free(line);
}

static void add_rows(Buffer *out, const Listing *listing, bool ascii)
{
    ColumnLayout layout = layout_measure(listing, NULL, ascii);
    Buffer line = {0};
    for (size_t row = 0; row <= listing->rows.count; row++) {
        for (const PlacedColumn *placed = layout.items; placed < layout.items + layout.count;
             placed++) {
            if (placed->column->kind == CELL_TREND)
                continue;
            if (row == 0)
                layout_add_title(&line, placed, "", ascii);
            else
                layout_add_cell(&line, placed, listing->rows.items[row - 1],
                                (CellStyle){listing->snapshot->taken_at, ascii});
            buffer_add(&line, "  ");
        }
        end_line(out, &line, ascii);
    }
}

static void add_notes(Buffer *out, const Report *report, const Panel *panel)
{
    Notes notes = {0};
    notes_about_panel(&notes, report->snapshot, panel);
    Buffer line = {0};
    EACH (const Note, note, notes.list) {
        buffer_printf(&line, "%s%s",
                      note->severity == SEVERITY_CRITICAL ? "ERROR: " : "Note: ", note->text);
        end_line(out, &line, report->ascii);
    }
    notes_free(&notes);
}

static void add_panel(Buffer *out, const Report *report, const Panel *panel)
{
    Listing listing = report_listing(report, panel);
    buffer_printf(out, "\n== %s ==\n", panel->title);
    if (listing.rows.count > 0)
        add_rows(out, &listing, report->ascii);
    else
        buffer_printf(out, "%s\n", note_for_empty(&listing));
    add_notes(out, report, panel);
    listing_free(&listing);
}

static void describe_finding(Buffer *line, const FindingRow *finding)
{
    cell_text(line, column_at(TABLE_FINDINGS, FIELD_SEVERITY), &finding->row, (CellStyle){0});
    buffer_printf(line, " %s %s: %s (%sfor %s) -> %s", finding->kind, finding->subject,
                  finding->evidence, finding->muted == FLAG_YES ? "muted, " : "",
                  format_rough_duration(finding->held_s).text, finding->action);
}

/* Each cause, with its consequences indented under it. */
static void add_findings(Buffer *out, const Report *report)
{
    Listing listing = report_listing(report, panel_of(SET_FINDINGS));
    Map blocks = {0};
    Buffer line = {0};
    for (int pass = 0; pass < 2; pass++) {
        EACH (const Row *const, row, listing.rows) {
            const FindingRow *finding = (const FindingRow *)*row;
            if ((finding->cause != NULL) != pass)
                continue;
            Buffer *block = map_find_text(&blocks, finding->cause);
            buffer_add(&line, block ? "    " : "");
            describe_finding(&line, finding);
            end_line(block ? block : map_obtain_text(&blocks, finding->row.key, sizeof *block),
                     &line, report->ascii);
        }
    }
    EACH (const MapEntry, entry, blocks.entries) {
        buffer_add(out, buffer_text(entry->record));
        buffer_free(entry->record);
    }
    map_free(&blocks);
    listing_free(&listing);
    add_notes(out, report, listing.panel);
}

void report_as_text(Buffer *out, const Report *report)
{
    static const RowSetId order[] = {
        SET_WAIT,  SET_WAIT_BY_ACTOR, SET_IMBALANCE, SET_ACTOR_BACKLOG, SET_OVERPROVISIONING,
        SET_DRAIN, SET_CRON,          SET_WORKERS,   SET_FAILURES,      SET_ERRORS};
    const Snapshot *snapshot = report->snapshot;
    Buffer line = {0};
    buffer_add(&line, "taskq-top  ");
    describe_source(&line, snapshot);
    buffer_printf(&line, "  window %s  %s", window_names[snapshot->window],
                  instant_to_date(snapshot->taken_at).text);
    end_line(out, &line, report->ascii);
    if (report->warning) {
        buffer_printf(&line, "NOT CURRENT: %s", report->warning);
        end_line(out, &line, report->ascii);
    }
    Notes figures = {0};
    notes_about_fleet(&figures, snapshot);
    EACH (const Note, figure, figures.list)
        buffer_join(&line, "   ", figure->text);
    notes_free(&figures);
    end_line(out, &line, report->ascii);

    Health health = health_of(report->snapshot, report->scope);
    buffer_add(out, "\n");
    buffer_add(&line, "== Findings: ");
    health_describe(&health, &line);
    buffer_add(&line, " ==");
    end_line(out, &line, report->ascii);
    add_findings(out, report);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (report_has(report, order[i]))
            add_panel(out, report, panel_of(order[i]));
    if (report->view == &overview_view || report->view == &events_view)
        add_panel(out, report, view_panel(report->view));
}

/* A plugin's performance data starts at a bar, so names must bring none. */
static void replace_bars(Buffer *text)
{
    for (char *bar = text->bytes; bar && (bar = strchr(bar, '|'));)
        *bar = '/';
}

void report_as_check(Buffer *out, const Report *report)
{
    Health health = health_of(report->snapshot, report->scope);
    Buffer line = {0};
    buffer_printf(&line, "TASKQ %s - ", health_word(&health));
    health_describe(&health, &line);
    Buffer findings = {0};
    add_findings(&findings, report);
    replace_bars(&line);
    replace_bars(&findings);
    buffer_printf(&line, " | critical=%zu warning=%zu info=%zu muted=%zu",
                  health.by_severity[SEVERITY_CRITICAL], health.by_severity[SEVERITY_WARNING],
                  health.by_severity[SEVERITY_INFO], health.muted);
    end_line(out, &line, report->ascii);
    buffer_add(out, buffer_text(&findings));
    buffer_free(&findings);
}
