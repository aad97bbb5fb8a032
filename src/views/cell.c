#include "views/cell.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "model/release.h"
#include "views/graph.h"

/* Rounded down, so that a miss never reads as the objective. */
static Label format_attainment(double share)
{
    if (!isfinite(share))
        return format_percent(share);
    double scale = share > 0.999 ? 1e5 : 1e3;
    return label_printf("%g%%", floor(share * scale + 1e-6) / scale * 100);
}

Label cell_format_number(CellKind kind, double number)
{
    switch (kind) {
    case CELL_COUNT:
        return format_short_count(number);
    case CELL_NUMERAL:
        return isfinite(number) ? label_printf("%.0f", number) : (Label){"-"};
    case CELL_ATTAINMENT:
        return format_attainment(number);
    case CELL_SHARE:
        return format_percent(number);
    case CELL_SECONDS:
        return number == 0 ? (Label){"0"} : format_duration(number);
    case CELL_MILLISECONDS:
        return format_duration(number / 1000);
    case CELL_RATE:
        return format_rate(number);
    default:
        return format_ratio(number);
    }
}

static Label format_time(const Column *column, Instant at, Instant now)
{
    if (!instant_is_finite(at))
        return instant_to_clock(at);
    if (column->kind == CELL_CLOCK)
        return instant_floor(at, DAY) == instant_floor(now, DAY) ? instant_to_clock(at)
                                                                 : instant_to_date(at);
    Label span = format_duration(fabs(seconds_between(now, at)));
    return at > now ? label_printf("in %s", span.text) : label_printf("%s ago", span.text);
}

static void add_list(Buffer *out, const Texts *list)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_printf(out, "%s%s", i ? "," : "", list->items[i] ? list->items[i] : "-");
    buffer_add(out, list->count ? "" : "-");
}

static void add_text(Buffer *out, const Column *column, const char *text)
{
    if (!text)
        buffer_add(out, column->kind == CELL_TEXT ? "-" : "");
    else
        buffer_append(out, text, strcspn(text, KEY_SEPARATOR));
}

/* The rate whose unit a rate shares, or the busy ratio of a worker whose bar has no share. */
static double scale_of(const Column *column, const Row *row)
{
    return column->scale ? FIELD_OF(double, &(Column){.offset = column->scale}, row) : NAN;
}

static double bar_share(const Column *column, const Row *row)
{
    double share = FIELD_OF(double, column, row);
    return isnan(share) ? scale_of(column, row) / DEFAULT_SLOTS : share;
}

static void add_number(Buffer *out, const Column *column, const Row *row, CellStyle style)
{
    double number = FIELD_OF(double, column, row);
    if (column->kind == CELL_BAR)
        graph_bar(out, bar_share(column, row), BAR_WIDTH, style.ascii);
    else if (column->kind == CELL_RATE)
        buffer_add(out, format_rate_beside(number, scale_of(column, row)).text);
    else
        buffer_add(out, cell_format_number(column->kind, number).text);
}

void cell_text(Buffer *out, const Column *column, const Row *row, CellStyle style)
{
    static const char *const flags[] = {[FLAG_UNKNOWN] = "-", [FLAG_NO] = "no", [FLAG_YES] = "yes"};
    static const char *const severities[SEVERITY_COUNT] = {"", "INFO", "WARN", "CRIT"};
    if (column_reason(column, row)) {
        buffer_add(out, column_reason(column, row));
        return;
    }
    switch (column_storage(column)) {
    case STORED_TEXT:
        add_text(out, column, FIELD_OF(const char *, column, row));
        break;
    case STORED_TEXTS:
        add_list(out, column_field(column, row));
        break;
    case STORED_SEVERITY:
        buffer_add(out, severities[row->severity]);
        break;
    case STORED_FLAG:
        buffer_add(out, flags[FIELD_OF(Flag, column, row)]);
        break;
    case STORED_NUMBER:
        add_number(out, column, row, style);
        break;
    case STORED_INSTANT:
        buffer_add(out, format_time(column, FIELD_OF(Instant, column, row), style.now).text);
        break;
    case STORED_TREND:
        graph_sparkline(out, column_field(column, row), SPARKLINE_WIDTH, column->least_peak,
                        style.ascii);
        break;
    }
}

void cell_to_copy(Buffer *out, const Panel *panel, const Row *row)
{
    const Column *column = column_at(panel->table, panel->copies);
    if (column && FIELD_OF(const char *, column, row)) {
        buffer_add(out, FIELD_OF(const char *, column, row));
    } else if (panel->table == TABLE_FINDINGS) {
        const FindingRow *finding = (const FindingRow *)row;
        EACH (const char *const, id, finding->job_ids)
            buffer_join(out, " ", *id ? *id : "-");
        buffer_add(out, out->size ? "" : finding->subject);
    } else {
        cell_text(out, panel_columns(panel).items[0], row, (CellStyle){0});
    }
}

bool cell_aligns_right(const Column *column)
{
    return (column_storage(column) == STORED_NUMBER && column->kind != CELL_BAR) ||
           column->kind == CELL_TIME;
}

static double trend_mean(const Trend *trend)
{
    float mean = NAN;
    graph_resample(trend, &mean, 1);
    return mean;
}

SortValue cell_sort_value(const Column *column, const Row *row)
{
    SortValue value = {.number = NAN};
    if (column_reason(column, row))
        return value;
    switch (column->kind == CELL_STATE ? STORED_SEVERITY : column_storage(column)) {
    case STORED_TEXT:
        value.text = FIELD_OF(const char *, column, row);
        break;
    case STORED_TEXTS:
        value.text =
            FIELD_OF(Texts, column, row).count ? *FIELD_OF(Texts, column, row).items : NULL;
        break;
    case STORED_SEVERITY:
        value.number = row->severity;
        break;
    case STORED_FLAG:
        if (FIELD_OF(Flag, column, row) != FLAG_UNKNOWN)
            value.number = FIELD_OF(Flag, column, row);
        break;
    case STORED_NUMBER:
        value.number =
            column->kind == CELL_BAR ? bar_share(column, row) : FIELD_OF(double, column, row);
        break;
    case STORED_INSTANT:
        value.number = seconds_between(0, FIELD_OF(Instant, column, row));
        break;
    case STORED_TREND:
        value.number = trend_mean(column_field(column, row));
        break;
    }
    return value;
}

bool cell_sorts_downwards(const Column *column)
{
    return column->kind != CELL_TEXT && column->kind != CELL_KEY && column->kind != CELL_LIST;
}
