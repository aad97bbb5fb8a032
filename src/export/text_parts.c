#include "export/text_parts.h"

#include "base/format.h"
#include "base/text.h"
#include "views/cell.h"
#include "views/notes.h"

enum { LONGEST_LINE = 2000 };

void end_line(Buffer *out, Buffer *line, bool ascii)
{
    while (line->size > 0 && line->bytes[line->size - 1] == ' ')
        buffer_truncate(line, line->size - 1);
    text_fit(out, buffer_text(line), LONGEST_LINE, ascii);
    buffer_add(out, "\n");
    buffer_free(line);
}

void add_panel_notes(Buffer *out, const Report *report, const Panel *panel)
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

static void describe_finding(Buffer *line, const FindingRow *finding)
{
    cell_text(line, column_at(TABLE_FINDINGS, FIELD_SEVERITY), &finding->row, (CellStyle){0});
    buffer_printf(line, " %s %s: %s (%sfor %s)", finding->kind, finding->subject, finding->evidence,
                  finding->muted == FLAG_YES ? "muted, " : "",
                  format_rough_duration(finding->held_s).text);
}

/* What acting on the finding takes, where it does not fit its line. */
static void add_means(Buffer *out, const FindingRow *finding, bool ascii)
{
    Buffer line = {0};
    if (finding->command && finding->row.severity > SEVERITY_INFO) {
        buffer_printf(&line, "    Command: %s", finding->command);
        end_line(out, &line, ascii);
    }
    if (finding->trap && finding->row.severity > SEVERITY_INFO) {
        buffer_printf(&line, "    Beware: %s", finding->trap);
        end_line(out, &line, ascii);
    }
}

void add_findings(Buffer *out, const Report *report)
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
            if (block) {
                end_line(block, &line, report->ascii);
                continue;
            }
            /* An effect's own advice could contradict its cause's, so it is left out above. */
            buffer_printf(&line, " -> %s", finding->action);
            block = map_obtain_text(&blocks, finding->row.key, sizeof *block);
            end_line(block, &line, report->ascii);
            add_means(block, finding, report->ascii);
        }
    }
    EACH (const MapEntry, entry, blocks.entries) {
        buffer_add(out, buffer_text(entry->record));
        buffer_free(entry->record);
    }
    map_free(&blocks);
    listing_free(&listing);
    add_panel_notes(out, report, listing.panel);
}
