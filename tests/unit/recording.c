#include "unit.h"

#include <math.h>

#include "record/changed_cell.h"
#include "record/changes.h"
#include "record/json_cell.h"
#include "record/row_sets.h"

static double random_number(void)
{
    static const double usual[] = {0, 1, NAN, -2.5};
    if (random_below(2))
        return usual[random_below(COUNT_OF(usual))];
    return (double)random_below(1000000) * pow(10, (double)random_below(12) - 9);
}

/* Mostly the old value or one near it, as in a real fleet. */
static void set_cell(Snapshot *snapshot, const Column *column, Row *row, const Row *old)
{
    void *field = (char *)row + column->offset;
    Storage storage = column_storage(column);
    if (old && random_below(3) > 0) {
        changed_cell_apply((CellStep){.column = column}, old, NULL, row, &snapshot->arena);
        if (storage == STORED_NUMBER && column->kind != CELL_COUNT && column->kind != CELL_NUMERAL)
            *(double *)field = *(double *)field * 1.004 + 2.0 * (double)random_below(2);
    } else if (storage == STORED_NUMBER) {
        *(double *)field = column->kind == CELL_COUNT || column->kind == CELL_NUMERAL
                               ? round(random_number())
                               : random_number();
    } else if (storage == STORED_INSTANT) {
        const Instant choices[] = {INSTANT_NONE, INSTANT_FUTURE, 0,
                                   snapshot->taken_at - (Instant)random_below(HOUR)};
        *(Instant *)field = choices[random_below(COUNT_OF(choices))];
    } else if (storage == STORED_TEXT && column->kind != CELL_KEY) {
        *(const char **)field = arena_printf(&snapshot->arena, "é\"%zu", random_below(3));
    } else if (storage == STORED_FLAG) {
        *(Flag *)field = (Flag)random_below(3);
    } else if (storage == STORED_SEVERITY) {
        row->severity = (Severity)random_below(SEVERITY_COUNT);
    } else if (storage == STORED_TREND) {
        size_t count = random_below(6);
        float *values = arena_allocate(&snapshot->arena, count * sizeof *values);
        for (size_t i = 0; i < count; i++)
            values[i] = (float)random_number();
        *(Trend *)field = (Trend){values, count};
    }
}

static void add_row(Snapshot *snapshot, const Snapshot *before, TableId table)
{
    ColumnList key = key_columns(table);
    const char *name = arena_printf(&snapshot->arena, "%zu", random_below(8));
    const char *parts[MAX_KEY_FIELDS] = {""};
    for (size_t i = 0; i < key.count; i++)
        parts[i] = name;
    Row *row = snapshot_obtain_joined(snapshot, table, parts, &(bool){false});
    ColumnList columns = stored_columns(table);
    for (size_t i = 0; i < columns.count; i++)
        set_cell(snapshot, columns.items[i], row,
                 before ? snapshot_find(before, table, row->key) : NULL);
    for (size_t i = 0; i < key.count; i++) {
        json_t *value =
            key.items[i]->kind == CELL_NUMERAL ? json_real(strtod(name, NULL)) : json_string(name);
        json_into_cell(value, key.items[i], row, &snapshot->arena);
        json_decref(value);
    }
    row->memberships = table == TABLE_QUEUES && random_below(4) ? IN_DRAIN | IN_IMBALANCE : 0;
    if (table == TABLE_FINDINGS && !row->severity)
        row->severity = SEVERITY_INFO;
}

static Snapshot *random_successor(const Snapshot *before)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->taken_at =
        (before ? before->taken_at : 9000 * DAY) + 2 * SECOND + (Instant)random_below(999);
    snapshot->host = snapshot->database = snapshot->schema = "here";
    snapshot->errors[PART_WORKERS] = random_below(5) ? NULL : "denied";
    for (TableId table = 0; table < TABLE_COUNT; table++)
        for (size_t count = table_is_stored(table) ? 1 + random_below(12) : 0; count > 0; count--)
            add_row(snapshot, before, table);
    /* Without it, the reader would take this for an earlier release's and make its commands anew.
     */
    ((FleetRow *)snapshot->tables[TABLE_FLEET].rows.items[0])->is_old_release = FLAG_NO;
    return snapshot;
}

static void assert_within(double got, double want, double share, const char *id)
{
    ck_assert_msg(isnan(want) ? isnan(got) : fabs(got - want) <= share * fabs(want),
                  "%s: %g for %g", id, got, want);
}

static void assert_same_cell(const Column *column, const Row *got, const Row *want)
{
    if (column_storage(column) == STORED_NUMBER) {
        bool is_whole = column->kind == CELL_COUNT || column->kind == CELL_NUMERAL;
        assert_within(FIELD_OF(double, column, got), FIELD_OF(double, column, want),
                      is_whole ? 0 : 0.01, column->id);
    } else if (column_storage(column) == STORED_INSTANT &&
               instant_is_finite(FIELD_OF(Instant, column, want))) {
        ck_assert_double_lt(
            fabs(seconds_between(FIELD_OF(Instant, column, got), FIELD_OF(Instant, column, want))),
            0.1);
    } else if (column->kind == CELL_TREND) {
        const Trend *trends[] = {column_field(column, got), column_field(column, want)};
        ck_assert_uint_eq(trends[0]->count, trends[1]->count);
        for (size_t i = 0; i < trends[0]->count; i++)
            assert_within(trends[0]->values[i], trends[1]->values[i], 0.01, column->id);
    } else {
        json_t *pair = json_pack("[oo]", json_from_cell(column, got), json_from_cell(column, want));
        ck_assert_msg(json_equal(json_array_get(pair, 0), json_array_get(pair, 1)), "%s",
                      column->id);
        json_decref(pair);
    }
}

static void assert_same_table(const Snapshot *got, const Snapshot *want, TableId table)
{
    ck_assert_uint_eq(got->tables[table].rows.count, want->tables[table].rows.count);
    ck_assert_uint_eq(got->tables[table].omitted, 0);
    ColumnList columns = stored_columns(table);
    for (size_t place = 0; place < got->tables[table].rows.count; place++) {
        const Row *row = got->tables[table].rows.items[place];
        const Row *wanted = snapshot_find(want, table, row->key);
        ck_assert_ptr_nonnull(wanted);
        ck_assert(table != TABLE_FINDINGS || wanted == want->tables[table].rows.items[place]);
        ck_assert_uint_eq(row->memberships, wanted->memberships);
        for (size_t i = 0; i < columns.count; i++)
            assert_same_cell(columns.items[i], row, wanted);
    }
}

START_TEST(changes_keep_counts_exact_and_measurements_within_one_percent)
{
    Snapshot *truth = random_successor(NULL);
    Snapshot *replayed = snapshot_retain(truth);
    for (int step = 0; step < 25; step++) {
        Snapshot *next = random_successor(truth);
        Buffer line = {0};
        ck_assert(changes_write(&line, replayed, next));
        Snapshot *applied = changes_apply(replayed, line.bytes, line.size);
        ck_assert_ptr_null(changes_apply(applied, line.bytes, line.size));
        ck_assert_int_eq(applied->taken_at, next->taken_at);
        ck_assert_uint_eq(snapshot_missing(applied), snapshot_missing(next));
        for (TableId table = 0; table < TABLE_COUNT; table++)
            assert_same_table(applied, next, table);
        buffer_free(&line);
        snapshot_release(truth);
        snapshot_release(replayed);
        truth = next;
        replayed = applied;
    }
    snapshot_release(truth);
    snapshot_release(replayed);
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, changes_keep_counts_exact_and_measurements_within_one_percent);
}
