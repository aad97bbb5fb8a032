/* RFC 4180. Each row also has its instant and window, so that batches make one table. */
#include "export/report.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "views/cell.h"
#include "views/exploration.h"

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
    /* Without the words that a screen shows in place of the value. */
    const Column bare = {.offset = column->offset, .kind = column->kind};
    SortValue value = cell_sort_value(&bare, row);
    Buffer text = {0};
    switch (column_storage(column)) {
    case STORED_TEXT:
    case STORED_TEXTS:
        cell_text(&text, &bare, row, (CellStyle){0});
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

/* The first release's columns keep their places, so later ones come after taken_at and window. */
static FieldId last_before_instant(const Panel *panel)
{
    static const FieldId released[TABLE_COUNT] = {
        [TABLE_QUEUES] = FIELD_ID(QueueRow, mean_busy_ratio),
        [TABLE_FAILURES] = FIELD_ID(FailureRow, outcomes[OUTCOME_ABANDONED]),
        [TABLE_FINDINGS] = FIELD_STATE,
        [TABLE_EVENTS] = FIELD_QUEUE,
        [TABLE_CAPACITY] = FIELD_ID(CapacityRow, others_work_s),
        [TABLE_JOBS] = FIELD_ID(JobRow, schedule_id),
        [TABLE_TIMELINE] = FIELD_ID(StepRow, run_time_s),
    };
    return panel->set && panel->set->contract ? NO_FIELD : released[panel->table];
}

/* With a NULL row it is the header. */
static void add_line(Buffer *out, const Report *report, const ColumnList *columns, const Row *row)
{
    const Snapshot *snapshot = report->snapshot;
    FieldId last = last_before_instant(report_panel(report));
    for (size_t i = 0; i < columns->count; i++) {
        const Column *column = columns->items[i];
        if (column->kind == CELL_TREND)
            continue;
        buffer_add(out, i > 0 ? "," : "");
        if (row)
            add_cell(out, column, row);
        else
            buffer_add(out, column->id);
        if (last == NO_FIELD ? i + 1 < columns->count : column->offset != last)
            continue;
        if (row)
            buffer_printf(out, ",%s,%s", instant_to_iso(snapshot->taken_at).text,
                          window_names[snapshot->window]);
        else
            buffer_add(out, ",taken_at,window");
    }
    if (report->fleet) {
        buffer_add(out, ",");
        add_text(out, row ? report->fleet : "fleet");
    }
    buffer_add(out, "\r\n");
}

static ColumnList csv_columns(const Panel *panel)
{
    if (panel->table == TABLE_GROUPS)
        return group_columns(panel);
    return panel->set ? row_set_columns(panel->set) : stored_columns(panel->table);
}

void report_as_csv_without_header(Buffer *out, const Report *report)
{
    Listing listing = report_listing(report, report_panel(report));
    ColumnList columns = csv_columns(listing.panel);
    EACH (const Row *const, row, listing.rows)
        if (panel_takes(listing.panel, *row))
            add_line(out, report, &columns, *row);
    listing_free(&listing);
}

void report_as_csv(Buffer *out, const Report *report)
{
    ColumnList columns = csv_columns(report_panel(report));
    add_line(out, report, &columns, NULL);
    report_as_csv_without_header(out, report);
}
