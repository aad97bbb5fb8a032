#include "model/snapshot.h"

#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "model/column.h"

const char *const severity_names[SEVERITY_COUNT] = {NULL, "info", "warning", "critical"};

Snapshot *snapshot_new(void)
{
    Snapshot *snapshot = allocate(1, sizeof *snapshot);
    atomic_init(&snapshot->references, 1);
    return snapshot;
}

static Snapshot *snapshot_like(const Snapshot *original)
{
    Snapshot *copy = snapshot_new();
    copy->taken_at = original->taken_at;
    copy->is_past = original->is_past;
    copy->scope = original->scope;
    copy->window = original->window;
    copy->host = original->host;
    copy->database = original->database;
    copy->schema = original->schema;
    copy->timeline = timeline_retain(original->timeline);
    copy->demand = demand_retain(original->demand);
    copy->loading = original->loading;
    memcpy(copy->errors, original->errors, sizeof copy->errors);
    return copy;
}

Snapshot *snapshot_without(Snapshot *original, TableId table)
{
    Snapshot *copy = snapshot_like(original);
    bool needs_only_its_lender = original->lender && original->own_table == table;
    copy->lender = snapshot_retain(needs_only_its_lender ? original->lender : original);
    copy->own_table = table;
    memcpy(copy->tables, original->tables, sizeof copy->tables);
    copy->tables[table] = (Table){0};
    return copy;
}

Snapshot *snapshot_retain(Snapshot *snapshot)
{
    if (snapshot)
        atomic_fetch_add(&snapshot->references, 1);
    return snapshot;
}

void snapshot_release(Snapshot *snapshot)
{
    while (snapshot && atomic_fetch_sub(&snapshot->references, 1) == 1) {
        Snapshot *lender = snapshot->lender;
        for (TableId id = 0; id < TABLE_COUNT; id++) {
            if (!lender || id == snapshot->own_table) {
                map_free(&snapshot->tables[id].by_key);
                ARRAY_FREE(snapshot->tables[id].rows);
            }
        }
        snapshot_release(snapshot->original);
        timeline_release(snapshot->timeline);
        demand_release(snapshot->demand);
        arena_free(&snapshot->arena);
        free(snapshot);
        snapshot = lender;
    }
}

void *snapshot_find(const Snapshot *snapshot, TableId table, const char *key)
{
    return map_find_text(&snapshot->tables[table].by_key, key);
}

void *snapshot_obtain(Snapshot *snapshot, TableId table, const char *key, bool *added)
{
    Table *home = &snapshot->tables[table];
    Row *row = map_obtain_text(&home->by_key, key, table_info[table].row_size);
    *added = !row->key;
    if (*added) {
        row->key = ARRAY_LAST(home->by_key.entries)->key;
        ARRAY_PUSH(home->rows, row);
        for (size_t i = 0; i < table_info[table].count; i++)
            column_set_unknown(&table_info[table].columns[i], row);
    }
    return row;
}

void *snapshot_obtain_joined(Snapshot *snapshot, TableId table, const char *const parts[3],
                             bool *added)
{
    Buffer key = {0};
    for (int i = 0; i < 3 && parts[i]; i++) {
        buffer_add(&key, i > 0 ? KEY_SEPARATOR : "");
        buffer_add(&key, parts[i]);
    }
    void *row = snapshot_obtain(snapshot, table, buffer_text(&key), added);
    buffer_free(&key);
    return row;
}

FleetRow *snapshot_set_source(Snapshot *snapshot, const Source *source)
{
    snapshot->host = arena_string(&snapshot->arena, source->host);
    snapshot->database = arena_string(&snapshot->arena, source->database);
    snapshot->schema = arena_string(&snapshot->arena, source->schema);
    FleetRow *fleet = snapshot_obtain(snapshot, TABLE_FLEET, "", &(bool){false});
    fleet->standby = flag_of(source->standby);
    fleet->is_old_release = flag_of(source->is_old_release);
    return fleet;
}

static void copy_rows(Snapshot *to, const Snapshot *from, TableId table)
{
    EACH_ROW (const Row, row, from, table)
        memcpy(snapshot_obtain(to, table, row->key, &(bool){false}), row,
               table_info[table].row_size);
}

Snapshot *snapshot_copy(Snapshot *original)
{
    Snapshot *copy = snapshot_like(original);
    copy->original = snapshot_retain(original);
    for (TableId table = 0; table < TABLE_COUNT; table++)
        copy_rows(copy, original, table);
    return copy;
}

void snapshot_take_verdicts(Snapshot *copy)
{
    copy_rows(copy, copy->original, TABLE_FINDINGS);
    copy_rows(copy, copy->original, TABLE_UNJUDGED);
}

const FleetRow *snapshot_fleet(const Snapshot *snapshot)
{
    return (const FleetRow *)snapshot->tables[TABLE_FLEET].rows.items[0];
}

Parts snapshot_missing(const Snapshot *snapshot)
{
    Parts missing = snapshot->loading;
    for (Part part = 0; part < PART_COUNT; part++)
        missing |= snapshot->errors[part] ? 1U << part : 0;
    return missing;
}

const char *snapshot_error(const Snapshot *snapshot, Parts parts)
{
    for (Part part = 0; part < PART_COUNT; part++)
        if (parts & (1U << part) && snapshot->errors[part])
            return snapshot->errors[part];
    return NULL;
}

const char *why_missing(const Snapshot *snapshot, Parts parts)
{
    const char *error = snapshot_error(snapshot, parts);
    return !error && snapshot->loading & parts ? "still loading" : error;
}

Flag flag_of(bool value)
{
    return value ? FLAG_YES : FLAG_NO;
}

const char *worker_name(Arena *arena, const char *hostname, double pid)
{
    return arena_printf(arena, "%s:%.0f", hostname ? hostname : "", pid);
}
