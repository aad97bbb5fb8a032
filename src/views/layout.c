#include "views/layout.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

enum {
    WIDEST_TEXT = 120,
    USUAL_NAME = 14,
    USUAL_SENTENCE = 44,
    SHORTEST_NAME = 6,
    SHORT_JOB_ID = 14, /* the millisecond of a UUIDv7, and the mark of a cut */
    GIVES_WAY_TO_GAPS = 6,
    BLANK_ORDER = 100
};

static int number_width(const Column *column, double number)
{
    return (int)strlen(cell_format_number(column->kind, number).text);
}

/* Wide enough for most values of its kind, so that columns hold still while numbers move. */
static int usual_width(CellKind kind)
{
    switch (kind) {
    case CELL_SECONDS:
    case CELL_MILLISECONDS:
    case CELL_RATE:
        return (int)strlen("59m59s");
    case CELL_RATIO:
    case CELL_SHARE:
    case CELL_ATTAINMENT:
        return (int)strlen("0.001");
    case CELL_TIME:
        return (int)strlen("in 59m59s");
    case CELL_BAR:
        return BAR_WIDTH;
    case CELL_TREND:
        return SPARKLINE_WIDTH;
    default:
        return 0;
    }
}

static int content_width(const Listing *listing, const Column *column, bool ascii)
{
    if (column->kind == CELL_BAR || column->kind == CELL_TREND)
        return 0;
    int width = 0;
    double highest = 0;
    double lowest = 0;
    Buffer text = {0};
    EACH (const Row *const, row, listing->unsorted) {
        /* Formatting each number would be most of the time that a key takes. */
        if (column_storage(column) == STORED_NUMBER && !column_reason(column, *row)) {
            double number = FIELD_OF(double, column, *row);
            highest = fmax(highest, number);
            lowest = fmin(lowest, number);
        } else if (column->kind == CELL_TIME) {
            Instant at = FIELD_OF(Instant, column, *row);
            if (at != INSTANT_NONE && at <= listing->snapshot->taken_at)
                width = (int)strlen("59m59s ago");
        } else {
            buffer_truncate(&text, 0);
            cell_text(&text, column, *row, (CellStyle){listing->snapshot->taken_at, ascii});
            width = MAX(width, text_fit(NULL, buffer_text(&text), WIDEST_TEXT, ascii));
        }
    }
    buffer_free(&text);
    if (column_storage(column) != STORED_NUMBER)
        return width;
    /* The extremes are not always the widest: -9m59s, and 999,999 beside 1.2M. */
    int margin = lowest < 0 ? usual_width(column->kind) + 1 : 0;
    if (highest > 999999 || lowest < -99999)
        margin = MAX(margin, (int)strlen("999,999"));
    return MAX(MAX(width, margin),
               MAX(number_width(column, highest), number_width(column, lowest)));
}

static bool is_blank(const Listing *listing, const Column *column)
{
    EACH (const Row *const, row, listing->unsorted) {
        SortValue value = cell_sort_value(column, *row);
        if (value.text || !isnan(value.number) || column_reason(column, *row))
            return false;
    }
    return true;
}

static int least_width(const Column *column, int width)
{
    if (column->kind != CELL_TEXT && column->kind != CELL_LIST)
        return width;
    if (column->fit != FIT_NAME && column->fit != FIT_SENTENCE)
        return width;
    return MIN(width, column->fit == FIT_SENTENCE ? USUAL_SENTENCE : USUAL_NAME);
}

static const char *title_of(const Column *column)
{
    return column->title ? column->title : column->id;
}

ColumnLayout layout_measure(const Listing *listing, const ColumnLayout *earlier, bool ascii)
{
    ColumnList list = panel_columns(listing->panel);
    bool has_sort = !listing->sort;
    for (size_t i = 0; i < list.count; i++)
        has_sort |= list.items[i] == listing->sort;
    if (!has_sort)
        list.items[list.count++] = listing->sort;
    ColumnLayout layout = {.count = list.count};
    for (size_t i = 0; i < list.count; i++) {
        const Column *column = list.items[i];
        assert(column);
        int width = (int)strlen(title_of(column)) + (column == listing->sort);
        width = MAX(width, usual_width(column->kind));
        bool is_known = earlier && i < earlier->count && earlier->items[i].column == column;
        int content =
            is_known ? earlier->items[i].content_width : content_width(listing, column, ascii);
        width = MAX(width, content);
        bool blank = is_known ? earlier->items[i].is_blank : is_blank(listing, column);
        layout.items[i] = (PlacedColumn){
            .column = column,
            .drop_order = list.drop_order[i] + (blank && list.drop_order[i] > 0 ? BLANK_ORDER : 0),
            .width = width,
            .least_width = least_width(column, width),
            .content_width = content,
            .is_blank = blank};
    }
    return layout;
}

static int least_total(const ColumnLayout *layout)
{
    int total = -1;
    for (size_t i = 0; i < layout->count; i++)
        total += layout->items[i].least_width + 1;
    return total;
}

static void remove_column(ColumnLayout *layout, size_t index)
{
    PlacedColumn *place = &layout->items[index];
    memmove(place, place + 1, (--layout->count - index) * sizeof *place);
    layout->hidden++;
}

static bool drop_least_useful(ColumnLayout *layout, const Column *sort, int from_order)
{
    size_t worst = 0;
    int worst_order = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const PlacedColumn *placed = &layout->items[i];
        if (placed->drop_order >= from_order && placed->drop_order >= worst_order &&
            placed->column != sort) {
            worst = i;
            worst_order = placed->drop_order;
        }
    }
    if (worst_order > 0)
        remove_column(layout, worst);
    return worst_order > 0;
}

/* Cuts the widest text by one column, down to what still tells rows apart. */
static bool squeeze(ColumnLayout *layout)
{
    PlacedColumn *widest = NULL;
    for (PlacedColumn *placed = layout->items; placed < layout->items + layout->count; placed++)
        if (placed->column->kind == CELL_TEXT && placed->least_width > SHORTEST_NAME &&
            (!widest || placed->least_width > widest->least_width))
            widest = placed;
    if (widest)
        widest->least_width--;
    return widest != NULL;
}

/* Gives the texts that were cut their width back, in turns. Returns what is left of the spare. */
static int widen(ColumnLayout *layout, int spare, bool sentences)
{
    for (bool grew = true; grew && spare > 0;) {
        grew = false;
        EACH (PlacedColumn, placed, *layout) {
            if (spare > 0 && placed->least_width < placed->width &&
                (sentences || placed->column->fit == FIT_NAME)) {
                placed->least_width++;
                spare--;
                grew = true;
            }
        }
    }
    return spare;
}

/* A number and the text after it run together sooner than any other pair. */
static bool is_tight(const ColumnLayout *layout, size_t i)
{
    return cell_aligns_right(layout->items[i].column) &&
           !cell_aligns_right(layout->items[i + 1].column);
}

/* The spare width goes to names, then to a second space between columns, and then to sentences. */
static void place(ColumnLayout *layout, int width)
{
    int spare = widen(layout, width - least_total(layout), false);
    bool is_wide[MAX_COLUMNS] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i + 1 < layout->count && spare > 0; i++) {
            if (is_tight(layout, i) == (pass == 0)) {
                is_wide[i] = true;
                spare--;
            }
        }
    }
    widen(layout, spare, true);
    int x = 0;
    for (size_t i = 0; i < layout->count; i++) {
        layout->items[i].width = layout->items[i].least_width;
        layout->items[i].x = x;
        x += layout->items[i].width + 1 + is_wide[i];
    }
}

static void scroll_by(ColumnLayout *layout, size_t scroll)
{
    /* The first step only brings back the dropped columns. */
    for (size_t i = 1; i < scroll && layout->count > 2; i++)
        remove_column(layout, 1);
    for (size_t i = 1; i < layout->count; i++)
        layout->items[i].least_width = MIN(layout->items[i].width, USUAL_SENTENCE);
}

/* A job's id gives way before any column that is of more than little use. */
static void shorten_job_id(ColumnLayout *layout, int width, const Column *sort)
{
    PlacedColumn *id = layout->items;
    if (layout->count == 0 || id->column->fit != FIT_JOB_ID)
        return;
    while (least_total(layout) > width && drop_least_useful(layout, sort, GIVES_WAY_TO_GAPS))
        continue;
    if (least_total(layout) > width)
        id->width = id->least_width = MIN(id->width, SHORT_JOB_ID);
}

ColumnLayout layout_fit(const ColumnLayout *measured, int width, const Column *sort, size_t scroll)
{
    ColumnLayout layout = *measured;
    if (scroll > 0)
        scroll_by(&layout, scroll);
    else
        shorten_job_id(&layout, width, sort);
    while (scroll == 0 && least_total(&layout) > width &&
           (drop_least_useful(&layout, sort, 1) || squeeze(&layout)))
        continue;
    while (scroll == 0 && least_total(&layout) + (int)layout.count - 1 > width &&
           drop_least_useful(&layout, sort, GIVES_WAY_TO_GAPS))
        continue;
    /* Part of a number would be a wrong number, so it is left out whole. */
    while (least_total(&layout) > width && layout.count > 1)
        if (layout.count > 2 || !squeeze(&layout))
            remove_column(&layout, layout.count - 1);
    place(&layout, width);
    return layout;
}

size_t layout_last_scroll(const ColumnLayout *measured, int width)
{
    if (least_total(measured) + (int)measured->count - 1 <= width)
        return 0;
    for (size_t scroll = 1;; scroll++) {
        ColumnLayout layout = *measured;
        scroll_by(&layout, scroll);
        if (layout.count <= 2 || least_total(&layout) <= width)
            return scroll;
    }
}

static void add_aligned(Buffer *out, const PlacedColumn *placed, const char *text, bool ascii)
{
    int padding = placed->width - text_fit(NULL, text, placed->width, ascii);
    bool right = cell_aligns_right(placed->column);
    buffer_repeat(out, " ", right ? padding : 0);
    text_fit(out, text, placed->width, ascii);
    buffer_repeat(out, " ", right ? 0 : padding);
}

void layout_add_cell(Buffer *out, const PlacedColumn *placed, const Row *row, CellStyle style)
{
    Buffer text = {0};
    cell_text(&text, placed->column, row, style);
    add_aligned(out, placed, buffer_text(&text), style.ascii);
    buffer_free(&text);
}

void layout_add_title(Buffer *out, const PlacedColumn *placed, const char *sort_sign, bool ascii)
{
    Buffer text = {0};
    buffer_printf(&text, "%s%s", title_of(placed->column), sort_sign);
    add_aligned(out, placed, buffer_text(&text), ascii);
    buffer_free(&text);
}
