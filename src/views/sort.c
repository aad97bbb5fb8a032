#include "views/sort.h"

#include <math.h>
#include <string.h>

#include "views/cell.h"

enum { MAX_SORT_KEYS = 5 };

typedef struct {
    const Column *columns[MAX_SORT_KEYS];
    bool downwards[MAX_SORT_KEYS];
    size_t count;
} Order;

/* The values lie together, as fetching them from the rows would be most of a sort's time. */
typedef struct {
    const Row *row;
    const Order *order;
    SortValue values[MAX_SORT_KEYS];
} Ranked;

static void order_by(Order *order, const Column *column, bool downwards)
{
    if (order->count == MAX_SORT_KEYS)
        return;
    order->columns[order->count] = column;
    order->downwards[order->count++] = downwards;
}

static Order order_of(const Listing *listing)
{
    const Panel *panel = listing->panel;
    Order order = {0};
    order_by(&order, listing->sort, listing->downwards);
    if (panel->then_by && listing->sort == column_at(panel->table, panel->sort))
        order_by(&order, column_at(panel->table, panel->then_by), true);
    if (panel->table == TABLE_FINDINGS)
        return order;
    /* The columns before the state are the row's name. */
    ColumnList columns = panel_columns(panel);
    for (size_t i = 0; i < columns.count && columns.items[i]->kind != CELL_STATE; i++)
        order_by(&order, columns.items[i], false);
    return order;
}

static void rank_finding(Ranked *ranked, size_t place)
{
    /* A muted finding ranks below every other. */
    if (ranked->order->columns[0]->kind == CELL_SEVERITY &&
        ((const FindingRow *)ranked->row)->muted == FLAG_YES)
        ranked->values[0].number = SEVERITY_NONE;
    /* They come ranked, causes first. */
    ranked->values[ranked->order->count] = (SortValue){.number = (double)place};
}

static int compare_values(SortValue a, SortValue b, bool downwards)
{
    bool a_is_null = !a.text && isnan(a.number);
    bool b_is_null = !b.text && isnan(b.number);
    if (a_is_null || b_is_null)
        return a_is_null - b_is_null;
    int order =
        a.text && b.text ? strcmp(a.text, b.text) : (a.number > b.number) - (a.number < b.number);
    return downwards ? -order : order;
}

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left;
    const Ranked *b = right;
    for (size_t i = 0; i < MAX_SORT_KEYS; i++) {
        int order = compare_values(a->values[i], b->values[i], a->order->downwards[i]);
        if (order)
            return order;
    }
    return strcmp(a->row->key, b->row->key);
}

void sort_listing(Listing *listing)
{
    if (!listing->sort) {
        EACH (const Row *const, row, listing->unsorted)
            ARRAY_PUSH(listing->rows, *row);
        return;
    }
    Order order = order_of(listing);
    size_t count = listing->unsorted.count;
    Ranked *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        ranked[i] = (Ranked){.row = listing->unsorted.items[i], .order = &order};
        for (size_t key = 0; key < order.count; key++)
            ranked[i].values[key] = cell_sort_value(order.columns[key], ranked[i].row);
        if (listing->panel->table == TABLE_FINDINGS)
            rank_finding(&ranked[i], i);
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(listing->rows, ranked[i].row);
    free(ranked);
}
