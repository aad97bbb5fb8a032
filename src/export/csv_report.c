/* RFC 4180. Each row also has its instant and window, so that batches make one table. */
#include "export/report.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "views/cell.h"

static void add_text(Buffer *out, const char *text)
{
    bool quoted = !*text || strpbrk(text, ",\"\r\n");
    buffer_add(out, quoted ? "\"" : "");
    const char *first = text + strspn(text, " ");
    if (*first && strchr("=+-@\t\r\n", *first))
        buffer_add(out, "'");
    Buffer piece = {0};
    while (*text) {
        size_t length = strcspn(text, "\"\t\r\n");
        buffer_truncate(&piece, 0);
        buffer_append(&piece, text, length);
        text_fit(out, buffer_text(&piece), TEXT_UNLIMITED, false);
        text += length;
        if (*text) {
            buffer_add(out, *text == '"' ? "\"" : "");
            buffer_append(out, text++, 1);
        }
    }
    buffer_free(&piece);
    buffer_add(out, quoted ? "\"" : "");
}

static void add_cell(Buffer *out, const Column *column, const Row *row)
{
    SortValue value =
        cell_sort_value(&(Column){.offset = column->offset, .kind = column->kind}, row);
    Buffer text = {0};
    switch (column_storage(column)) {
    case STORED_TEXT:
    case STORED_TEXTS:
        cell_text(&text, column, row, (CellStyle){0});
        if (value.text || text.size > 1)
            add_text(out, buffer_text(&text));
        break;
    case STORED_SEVERITY:
        buffer_add(out, row->severity ? severity_names[row->severity] : "");
        break;
    case STORED_FLAG:
        buffer_add(out, isnan(value.number) ? "" : value.number == FLAG_YES ? "true" : "false");
        break;
    case STORED_INSTANT:
        if (!isnan(value.number))
            add_text(out, instant_to_iso(FIELD_OF(Instant, column, row)).text);
        break;
    default:
        buffer_add(out, isfinite(value.number) ? format_exact(value.number).text : "");
    }
    buffer_free(&text);
}

static ColumnList csv_columns(const View *view)
{
    ColumnList all = row_set_columns(row_set_of(view));
    ColumnList flat = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->kind != CELL_TREND)
            flat.items[flat.count++] = all.items[i];
    return flat;
}

void report_as_csv_without_header(Buffer *out, const Report *report)
{
    Listing listing = report_listing(report, view_panel(report->view));
    ColumnList columns = csv_columns(report->view);
    EACH (const Row *const, row, listing.rows) {
        if (!panel_takes(listing.panel, *row))
            continue;
        for (size_t i = 0; i < columns.count; i++) {
            add_cell(out, columns.items[i], *row);
            buffer_add(out, ",");
        }
        buffer_printf(out, "%s,%s\r\n", instant_to_iso(report->snapshot->taken_at).text,
                      window_names[report->snapshot->window]);
    }
    listing_free(&listing);
}

void report_as_csv(Buffer *out, const Report *report)
{
    ColumnList columns = csv_columns(report->view);
    for (size_t i = 0; i < columns.count; i++)
        buffer_printf(out, "%s,", columns.items[i]->id);
    buffer_add(out, "taken_at,window\r\n");
    report_as_csv_without_header(out, report);
}
