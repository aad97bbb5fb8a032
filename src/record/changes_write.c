#include "record/changes.h"

#include <math.h>

#include "base/text.h"
#include "record/changed_cell.h"
#include "record/json_cell.h"
#include "record/json_writer.h"

typedef struct {
    const Row *before;
    const Row *after;
} RowPair;

typedef struct {
    const Snapshot *before;
    const Snapshot *after;
    TableId table;
    ARRAY(RowPair) kept;
    Map kept_keys;
} Comparison;

static void note_position(json_t *gaps, size_t position, size_t *next)
{
    json_array_append_new(gaps, json_integer((json_int_t)(position - *next)));
    *next = position + 1;
}

static void set_unless_empty(json_t *object, const char *name, json_t *value)
{
    if (json_array_size(value) + json_object_size(value) > 0)
        json_object_set(object, name, value);
    json_decref(value);
}

/* The order of findings is their rank, so one that has moved is dropped and added again. */
static const Row *successor_of(const Comparison *comparison, const Map *listed, const Row *before)
{
    const Row *const *after = map_find_text(listed, before->key);
    if (!after || (*after)->memberships != before->memberships)
        return NULL;
    Row *const *rows = comparison->after->tables[comparison->table].rows.items;
    return comparison->table != TABLE_FINDINGS || rows[comparison->kept.count] == *after ? *after
                                                                                         : NULL;
}

static json_t *dropped_rows(Comparison *comparison)
{
    Map listed = {0}; /* the table's own map also has the rows past the row limit */
    EACH_ROW (const Row, row, comparison->after, comparison->table)
        *(const Row **)map_obtain_text(&listed, row->key, sizeof(const Row *)) = row;
    json_t *gaps = json_array();
    size_t position = 0;
    size_t next = 0;
    EACH_ROW (const Row, before, comparison->before, comparison->table) {
        const Row *after = successor_of(comparison, &listed, before);
        if (after) {
            ARRAY_PUSH(comparison->kept, (RowPair){.before = before, .after = after});
            map_obtain_text(&comparison->kept_keys, after->key, 1);
        } else {
            note_position(gaps, position, &next);
        }
        position++;
    }
    map_free(&listed);
    return gaps;
}

static json_t *new_row(const Comparison *comparison, const ColumnList *columns, const Row *row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < columns->count; i++) {
        CellStep step = {.column = columns->items[i], .now = comparison->after->taken_at};
        json_t *value = changed_cell_to_json(step, NULL, row);
        if (!json_is_null(value))
            json_object_set_new(object, step.column->id, value);
    }
    json_t *sets = json_object();
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (set->membership && row_set_takes(set, row))
            json_object_set_new(sets, set->name, json_true());
    set_unless_empty(object, "in", sets);
    return object;
}

static json_t *added_rows(const Comparison *comparison, const ColumnList *columns)
{
    json_t *rows = json_array();
    EACH_ROW (const Row, row, comparison->after, comparison->table)
        if (!map_find_text(&comparison->kept_keys, row->key))
            json_array_append_new(rows, new_row(comparison, columns, row));
    return rows;
}

static CellStep step_of(const Comparison *comparison, const Column *column, int drift)
{
    Instant now = comparison->after->taken_at;
    return (CellStep){.column = column,
                      .drift = drift * seconds_between(comparison->before->taken_at, now),
                      .now = now};
}

/* Whether the column holds still, counts up or counts down: whichever leaves the least to store. */
static int best_drift(const Comparison *comparison, const Column *column)
{
    static const int drifts[] = {0, 1, -1};
    int unit = column->kind == CELL_MILLISECONDS ? 1000 : column->kind == CELL_SECONDS;
    int best = 0;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; unit && i < COUNT_OF(drifts); i++) {
        size_t count = 0;
        EACH (const RowPair, pair, comparison->kept)
            count += cell_has_changed(step_of(comparison, column, drifts[i] * unit), pair->before,
                                      pair->after);
        best = count < fewest ? drifts[i] * unit : best;
        fewest = MIN(fewest, count);
    }
    return best;
}

static void add_changed_cells(json_t *cells, const Comparison *comparison, const Column *column)
{
    int drift = best_drift(comparison, column);
    CellStep step = step_of(comparison, column, drift);
    json_t *gaps = json_array();
    json_t *values = json_array();
    size_t next = 0;
    EACH (const RowPair, pair, comparison->kept) {
        if (!cell_has_changed(step, pair->before, pair->after))
            continue;
        note_position(gaps, (size_t)(pair - comparison->kept.items), &next);
        json_array_append_new(values, changed_cell_to_json(step, pair->before, pair->after));
    }
    json_t *change = json_pack("[ioo]", drift, gaps, values);
    if (drift != 0 || next > 0)
        json_object_set(cells, column->id, change);
    json_decref(change);
}

static void add_table(json_t *root, const Snapshot *before, const Snapshot *after, TableId table)
{
    Comparison comparison = {.before = before, .after = after, .table = table};
    ColumnList columns = stored_columns(table);
    json_t *change = json_pack("{ss}", "table", table_info[table].name);
    set_unless_empty(change, "drop", dropped_rows(&comparison));
    set_unless_empty(change, "add", added_rows(&comparison, &columns));
    json_t *cells = json_object();
    for (size_t i = 0; i < columns.count; i++)
        add_changed_cells(cells, &comparison, columns.items[i]);
    set_unless_empty(change, "cells", cells);
    if (json_object_size(change) > 1)
        json_array_append(json_object_get(root, "changes"), change);
    json_decref(change);
    ARRAY_FREE(comparison.kept);
    map_free(&comparison.kept_keys);
}

/* As much of the findings as a recording's index needs. */
static json_t *findings_in_brief(const Snapshot *snapshot)
{
    json_t *array = json_array();
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS)
        if (finding->muted != FLAG_YES)
            json_array_append_new(
                array, json_pack("{so so so}", "kind", json_from_text(finding->kind), "subject_id",
                                 json_from_text(finding->subject_id), "severity",
                                 json_from_text(severity_names[finding->row.severity])));
    return array;
}

bool changes_write(Buffer *line, const Snapshot *before, const Snapshot *after)
{
    if (before->window != after->window || !text_equal(before->host, after->host) ||
        !text_equal(before->database, after->database) ||
        !text_equal(before->schema, after->schema))
        return false;
    json_t *root = json_pack("{si ss sI so s[]}", "format", CHANGES_FORMAT, "taken_at",
                             instant_to_iso(after->taken_at).text, "step_us",
                             (json_int_t)(after->taken_at - before->taken_at), "findings",
                             findings_in_brief(after), "changes");
    json_t *earlier_findings = findings_in_brief(before);
    if (json_equal(earlier_findings, json_object_get(root, "findings")))
        json_object_del(root, "findings");
    json_decref(earlier_findings);
    json_add_what_is_missing(root, after);
    for (TableId table = 0; table < TABLE_COUNT; table++)
        if (table_is_stored(table))
            add_table(root, before, after, table);
    document_end_line(line, &(Document){.root = root});
    return true;
}
