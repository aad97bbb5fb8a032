#include "model/limit.h"

#include <math.h>
#include <string.h>

#include "model/column.h"

typedef struct {
    Row *row;
    double weight;
} Ranked;

static int compare_worst_first(const void *a, const void *b)
{
    const Ranked *left = a;
    const Ranked *right = b;
    if (left->row->severity != right->row->severity)
        return left->row->severity > right->row->severity ? -1 : 1;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return strcmp(left->row->key, right->row->key);
}

static void put_worst_first(Table *table, size_t weight_offset)
{
    Ranked *ranked = allocate(table->rows.count, sizeof *ranked);
    for (size_t i = 0; i < table->rows.count; i++) {
        ranked[i].row = table->rows.items[i];
        memcpy(&ranked[i].weight, (const char *)ranked[i].row + weight_offset, sizeof(double));
        ranked[i].weight = isnan(ranked[i].weight) ? -INFINITY : ranked[i].weight;
    }
    qsort(ranked, table->rows.count, sizeof *ranked, compare_worst_first);
    for (size_t i = 0; i < table->rows.count; i++)
        table->rows.items[i] = ranked[i].row;
    free(ranked);
}

void limit_rows(Snapshot *snapshot, size_t limit)
{
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        Table *table = &snapshot->tables[id];
        if (table->rows.count <= limit || id == TABLE_EVENTS)
            continue;
        if (table_info[id].weight != NO_FIELD)
            put_worst_first(table, table_info[id].weight);
        table->omitted = table->rows.count - limit;
        table->rows.count = limit;
    }
}
