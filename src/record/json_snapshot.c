#include "record/json_snapshot.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "model/commands.h"
#include "record/changes.h"
#include "record/json_cell.h"
#include "record/row_sets.h"

static const char *member_text(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

/* Times outside this range would overflow when windows are taken from them. */
static bool read_taken_at(const char *text, Instant *at)
{
    return text && instant_from_iso(text, at) && *at > INSTANT_PAST / 4 && *at < INSTANT_FUTURE / 4;
}

Row *row_for_json(Snapshot *snapshot, TableId table, const json_t *object)
{
    ColumnList key = key_columns(table);
    Label numerals[MAX_KEY_FIELDS];
    const char *parts[MAX_KEY_FIELDS] = {""};
    for (size_t i = 0; i < key.count; i++) {
        const json_t *value = json_object_get(object, key.items[i]->id);
        numerals[i] = json_is_number(value) ? format_exact(json_number_value(value)) : (Label){""};
        parts[i] = json_is_number(value) ? numerals[i].text : json_string_value(value);
        if (!parts[i])
            return NULL;
    }
    return snapshot_obtain_joined(snapshot, table, parts, &(bool){false});
}

static void read_row(Snapshot *snapshot, TableId table, const json_t *object, unsigned membership)
{
    Row *row = row_for_json(snapshot, table, object);
    if (!row)
        return;
    row->memberships |= membership;
    const TableInfo *all = &table_info[table];
    for (const Column *column = all->columns; column < all->columns + all->count; column++) {
        const json_t *value = json_member_for(object, column);
        if (value)
            json_into_cell(value, column, row, &snapshot->arena);
    }
}

static void read_rows(Snapshot *snapshot, TableId table, const json_t *array, unsigned membership)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        read_row(snapshot, table, json_array_get(array, i), membership);
}

static void read_what_is_missing(Snapshot *snapshot, const json_t *root)
{
    for (Part part = 0; part < PART_COUNT; part++)
        snapshot->errors[part] = arena_string(
            &snapshot->arena, member_text(json_object_get(root, "unread"), part_names[part]));
    const json_t *loading = json_object_get(root, "loading");
    for (size_t i = 0; i < json_array_size(loading); i++) {
        int part =
            text_choice(json_string_value(json_array_get(loading, i)), part_names, PART_COUNT);
        snapshot->loading |= part < 0 ? 0 : 1U << part;
    }
    for (TableId table = 0; table < TABLE_COUNT; table++) {
        json_int_t count = json_integer_value(
            json_object_get(json_object_get(root, "omitted"), table_info[table].name));
        snapshot->tables[table].omitted = (size_t)MAX(count, 0);
    }
}

/* A file that was printed with --view lacks row sets, and that must not read as an empty fleet. */
static void note_absent_row_set(Snapshot *snapshot, const RowSet *set)
{
    if (row_set_missing(set, snapshot))
        return;
    for (Part part = 0; part < PART_COUNT; part++)
        if (set->needs & 1U << part)
            snapshot->errors[part] = "not in this recording";
}

static void fill_in(const char **text)
{
    *text = *text ? *text : "?";
}

static void read_tables(Snapshot *snapshot, const json_t *root)
{
    read_row(snapshot, TABLE_FLEET, json_object_get(root, "fleet"), 0);
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++) {
        const json_t *array = json_object_get(root, set->name);
        read_rows(snapshot, set->table, array, set->membership);
        if (set->contract && !json_is_array(array))
            note_absent_row_set(snapshot, set);
    }
    /* The first release knew no other number of due jobs. The details replace it. */
    EACH_ROW (QueueRow, queue, snapshot, TABLE_QUEUES)
        queue->due = queue->depth;
    const json_t *details = json_object_get(root, "details");
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (set->has_details)
            read_rows(snapshot, set->table, json_object_get(details, table_info[set->table].name),
                      0);
}

static void renew_command(Snapshot *snapshot, Remedy *remedy, const char *queue)
{
    int change = text_choice(remedy->change, change_names, CHANGE_COUNT);
    const CapacityRow *row = snapshot_find(snapshot, TABLE_CAPACITY, queue);
    if (remedy->command && remedy->subject && change >= 0)
        remedy_add_command(remedy, (Change)change,
                           row ? row : &(CapacityRow){.slots_per_worker = NAN}, snapshot,
                           &snapshot->arena);
}

/* A release that recorded no is_old_release recorded commands that go to the shell's database. */
static void renew_commands(Snapshot *snapshot)
{
    if (snapshot_fleet(snapshot)->is_old_release != FLAG_UNKNOWN)
        return;
    EACH_ROW (CapacityRow, queue, snapshot, TABLE_CAPACITY)
        renew_command(snapshot, &queue->remedy, queue->row.key);
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        renew_command(snapshot, &finding->remedy, finding->row.queue);
        finding->command = finding->remedy.command;
        finding->trap = finding->remedy.trap;
    }
}

void snapshot_fill_gaps(Snapshot *snapshot)
{
    snapshot_obtain(snapshot, TABLE_FLEET, "", &(bool){false});
    fill_in(&snapshot->host);
    fill_in(&snapshot->database);
    fill_in(&snapshot->schema);
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        fill_in(&finding->kind);
        fill_in(&finding->subject);
        fill_in(&finding->evidence);
        fill_in(&finding->action);
    }
    renew_commands(snapshot);
}

/* One is a string, and several are an array. */
static Texts read_patterns(Arena *arena, const json_t *value)
{
    size_t most = json_is_array(value) ? json_array_size(value) : 1;
    const char **items = arena_allocate(arena, most * sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (json_is_string(item))
            items[count++] = arena_string(arena, json_string_value(item));
    }
    return (Texts){.items = items, .count = count};
}

Snapshot *snapshot_begin_from_json(const json_t *root)
{
    Instant taken_at = 0;
    if (!read_taken_at(member_text(root, "taken_at"), &taken_at))
        return NULL;
    Snapshot *snapshot = snapshot_new();
    snapshot->taken_at = taken_at;
    read_what_is_missing(snapshot, root);
    return snapshot;
}

Snapshot *snapshot_from_json(const char *text, size_t size)
{
    json_t *root = json_loadb(text, size, 0, NULL);
    int window = text_choice(member_text(root, "window"), window_names, WINDOW_COUNT);
    bool is_ours =
        json_integer_value(json_object_get(root, "format")) == JSON_FORMAT && window >= 0;
    Snapshot *snapshot = is_ours ? snapshot_begin_from_json(root) : NULL;
    if (snapshot) {
        const json_t *source = json_object_get(root, "source");
        snapshot->window = (Window)window;
        snapshot->is_past = json_is_true(json_object_get(root, "past"));
        snapshot->host = arena_string(&snapshot->arena, member_text(source, "host"));
        snapshot->database = arena_string(&snapshot->arena, member_text(source, "database"));
        snapshot->schema = arena_string(&snapshot->arena, member_text(source, "schema"));
        const json_t *scope = json_object_get(root, "scope");
        snapshot->scope.queues = read_patterns(&snapshot->arena, json_object_get(scope, "queue"));
        snapshot->scope.actors = read_patterns(&snapshot->arena, json_object_get(scope, "actor"));
        read_tables(snapshot, root);
        snapshot_fill_gaps(snapshot);
    }
    json_decref(root);
    return snapshot;
}

/* The value of the first member with this quoted name. Inside a string, its quotes would be
 * escaped. */
static json_t *first_member(const char *text, size_t size, const char *quoted_name)
{
    const char *end = text + size;
    for (const char *at = text;
         (at = memmem(at, (size_t)(end - at), quoted_name, strlen(quoted_name)));) {
        at += strlen(quoted_name);
        at += strspn(at, " \t");
        if (*at == ':')
            return json_loadb(at + 1, (size_t)(end - at - 1),
                              JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    }
    return NULL;
}

static void glance_at_findings(Glance *glance, const json_t *array, Map *before)
{
    Map after = {0};
    Buffer key = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *finding = json_array_get(array, i);
        const char *kind = member_text(finding, "kind");
        const char *subject = member_text(finding, "subject_id");
        int severity =
            text_choice(member_text(finding, "severity"), severity_names, SEVERITY_COUNT);
        if (!kind || !subject || severity < 0 || json_is_true(json_object_get(finding, "muted")))
            continue;
        buffer_truncate(&key, 0);
        buffer_printf(&key, "%s:%s", kind, subject);
        const int *known = map_find_text(before, key.bytes);
        *(int *)map_obtain_text(&after, key.bytes, sizeof severity) = severity;
        glance->has_new_finding |= !known || *known < severity;
        glance->worst = MAX(glance->worst, (Severity)severity);
    }
    buffer_free(&key);
    map_free(before);
    *before = after;
}

Glance glance_at_json(const char *text, size_t size, Map *findings)
{
    json_t *format = first_member(text, size, "\"format\"");
    json_t *taken_at = first_member(text, size, "\"taken_at\"");
    json_t *found = first_member(text, size, "\"findings\"");
    Glance glance = {.format = json_integer_value(format)};
    if (glance.format <= CHANGES_FORMAT &&
        !read_taken_at(json_string_value(taken_at), &glance.taken_at))
        glance.format = 0;
    glance.lists_findings = json_is_array(found);
    if (glance.lists_findings)
        glance_at_findings(&glance, found, findings);
    json_decref(format);
    json_decref(taken_at);
    json_decref(found);
    return glance;
}
