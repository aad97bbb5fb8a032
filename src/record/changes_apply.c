#include "record/changes.h"

#include "base/text.h"
#include "record/changed_cell.h"
#include "record/json_snapshot.h"

/* Walks a list of gaps along the rows. */
typedef struct {
    const json_t *gaps;
    size_t taken;
    json_int_t passed;
} GapWalk;

static bool reaches_row(GapWalk *walk)
{
    const json_t *gap = json_array_get(walk->gaps, walk->taken);
    if (!gap || walk->passed++ < json_integer_value(gap))
        return false;
    walk->taken++;
    walk->passed = 0;
    return true;
}

static void keep_rows(Snapshot *after, const Snapshot *before, TableId table, const json_t *change)
{
    ARRAY(const Row *) kept = {0};
    GapWalk dropped = {.gaps = json_object_get(change, "drop")};
    EACH_ROW (const Row, old, before, table) {
        if (reaches_row(&dropped))
            continue;
        ARRAY_PUSH(kept, old);
        Row *row = snapshot_obtain(after, table, old->key, &(bool){false});
        row->memberships = old->memberships;
    }
    ColumnList columns = stored_columns(table);
    double step_s = seconds_between(before->taken_at, after->taken_at);
    for (size_t i = 0; i < columns.count; i++) {
        const json_t *cells =
            json_object_get(json_object_get(change, "cells"), columns.items[i]->id);
        CellStep step = {.column = columns.items[i],
                         .drift = json_number_value(json_array_get(cells, 0)) * step_s,
                         .now = after->taken_at};
        GapWalk changed = {.gaps = json_array_get(cells, 1)};
        for (size_t row = 0; row < kept.count; row++) {
            const json_t *value = reaches_row(&changed)
                                      ? json_array_get(json_array_get(cells, 2), changed.taken - 1)
                                      : NULL;
            changed_cell_apply(step, kept.items[row], value, after->tables[table].rows.items[row],
                               &after->arena);
        }
    }
    ARRAY_FREE(kept);
}

static void add_row(Snapshot *after, TableId table, const json_t *object)
{
    Row *row = row_for_json(after, table, object);
    if (!row)
        return;
    ColumnList columns = stored_columns(table);
    for (size_t i = 0; i < columns.count; i++)
        changed_cell_apply((CellStep){.column = columns.items[i], .now = after->taken_at}, NULL,
                           json_object_get(object, columns.items[i]->id), row, &after->arena);
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (json_object_get(json_object_get(object, "in"), set->name))
            row->memberships |= set->membership;
}

static const json_t *change_to(const json_t *root, TableId table)
{
    const json_t *changes = json_object_get(root, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        if (text_equal(json_string_value(json_object_get(change, "table")), table_info[table].name))
            return change;
    }
    return NULL;
}

Snapshot *changes_apply(const Snapshot *before, const char *text, size_t size)
{
    json_t *root = json_loadb(text, size, 0, NULL);
    Snapshot *after = snapshot_begin_from_json(root);
    if (!after || after->taken_at - before->taken_at !=
                      json_integer_value(json_object_get(root, "step_us"))) {
        snapshot_release(after);
        json_decref(root);
        return NULL;
    }
    after->window = before->window;
    after->host = arena_string(&after->arena, before->host);
    after->database = arena_string(&after->arena, before->database);
    after->schema = arena_string(&after->arena, before->schema);
    for (TableId table = 0; table < TABLE_COUNT; table++) {
        const json_t *change = change_to(root, table);
        keep_rows(after, before, table, change);
        const json_t *added = json_object_get(change, "add");
        for (size_t i = 0; i < json_array_size(added); i++)
            add_row(after, table, json_array_get(added, i));
    }
    snapshot_fill_gaps(after);
    json_decref(root);
    return after;
}
