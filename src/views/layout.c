#include "views/layout.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { WIDEST_TEXT = 120, USUAL_NAME = 14, USUAL_SENTENCE = 44, SHORTEST_NAME = 6 };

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
    case CELL_NET_RATE:
        return (int)strlen("+9.9/s");
    case CELL_RATIO:
    case CELL_SHARE:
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

static int least_width(const Column *column, int width, bool names_the_row)
{
    if (column->kind != CELL_TEXT && column->kind != CELL_LIST)
        return width;
    if (column->fit == FIT_WHOLE || (names_the_row && column->fit == FIT_ID))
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
    bool has_sort = false;
    for (size_t i = 0; i < list.count; i++)
        has_sort |= list.items[i] == listing->sort;
    if (!has_sort)
        list.items[list.count++] = listing->sort;
    ColumnLayout layout = {.count = list.count};
    for (size_t i = 0; i < list.count; i++) {
        const Column *column = list.items[i];
        int width = (int)strlen(title_of(column)) + (column == listing->sort);
        width = MAX(width, usual_width(column->kind));
        bool is_known = earlier && i < earlier->count && earlier->items[i].column == column;
        int content =
            is_known ? earlier->items[i].content_width : content_width(listing, column, ascii);
        width = MAX(width, content);
        layout.items[i] = (PlacedColumn){
            column, list.drop_order[i], width, least_width(column, width, i == 0), 0, content};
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

static bool drop_least_useful(ColumnLayout *layout, const Column *sort)
{
    size_t worst = 0;
    int worst_order = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const PlacedColumn *placed = &layout->items[i];
        if (placed->drop_order > 0 && placed->drop_order >= worst_order && placed->column != sort) {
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

/* Shares the spare width among the texts that were cut, and then among the gaps. */
static void place(ColumnLayout *layout, int width)
{
    int spare = width - least_total(layout);
    for (bool grew = true; grew && spare > 0;) {
        grew = false;
        for (size_t i = 0; i < layout->count && spare > 0; i++) {
            if (layout->items[i].least_width < layout->items[i].width) {
                layout->items[i].least_width++;
                spare--;
                grew = true;
            }
        }
    }
    int gap = spare >= (int)layout->count - 1 ? 2 : 1;
    int x = 0;
    for (size_t i = 0; i < layout->count; i++) {
        layout->items[i].width = layout->items[i].least_width;
        layout->items[i].x = x;
        x += layout->items[i].width + gap;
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

ColumnLayout layout_fit(const ColumnLayout *measured, int width, const Column *sort, size_t scroll)
{
    ColumnLayout layout = *measured;
    if (scroll > 0)
        scroll_by(&layout, scroll);
    while (scroll == 0 && least_total(&layout) > width &&
           (drop_least_useful(&layout, sort) || squeeze(&layout)))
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
    if (least_total(measured) <= width)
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
