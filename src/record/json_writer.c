#include "record/json_writer.h"

#include "record/json_cell.h"

json_t *document_rows(Document *document, LateRows rows)
{
    json_t *array = json_array();
    rows.array = array;
    ARRAY_PUSH(document->late, rows);
    return array;
}

static bool list_has(const ColumnList *list, const Column *column)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == column)
            return true;
    return false;
}

/* Each row's key, and the columns that the set has not already given for every row. */
static json_t *details_array(Document *document, const Snapshot *snapshot, const RowSet *set,
                             const ChosenRows *chosen)
{
    bool is_given = set->contract && !set->membership && !row_set_missing(set, snapshot);
    ColumnList given = is_given ? row_set_columns(set) : (ColumnList){0};
    ColumnList all = stored_columns(set->table);
    ColumnList columns = key_columns(set->table);
    for (size_t i = 0; i < all.count; i++)
        if (!list_has(&given, all.items[i]) && !list_has(&columns, all.items[i]))
            columns.items[columns.count++] = all.items[i];
    return document_rows(document, (LateRows){.columns = columns, .chosen = *chosen});
}

static json_t *details_object(Document *document, const Snapshot *snapshot, const Excerpt *excerpt)
{
    json_t *details = json_object();
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (excerpt->details[set - row_sets].is_wanted)
            json_object_set_new(
                details, table_info[set->table].name,
                details_array(document, snapshot, set, &excerpt->details[set - row_sets]));
    return details;
}

void json_add_what_is_missing(json_t *root, const Snapshot *snapshot)
{
    json_t *unread = json_object();
    json_t *loading = json_array();
    json_t *omitted = json_object();
    for (Part part = 0; part < PART_COUNT; part++) {
        if (snapshot->errors[part])
            json_object_set_new(unread, part_names[part], json_from_text(snapshot->errors[part]));
        if (snapshot->loading & 1U << part)
            json_array_append_new(loading, json_string(part_names[part]));
    }
    for (TableId table = 0; table < TABLE_COUNT; table++)
        if (snapshot->tables[table].omitted > 0)
            json_object_set_new(omitted, table_info[table].name,
                                json_integer((json_int_t)snapshot->tables[table].omitted));
    json_object_set_new(root, "unread", unread);
    json_object_set_new(root, "loading", loading);
    json_object_set_new(root, "omitted", omitted);
}

/* The findings get a reason too, so that an empty list of them cannot pass for good health. */
static void add_sets(Document *document, const Snapshot *snapshot, const Excerpt *excerpt)
{
    json_t *root = document->root;
    json_t *errors = json_object();
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++) {
        const ChosenRows *chosen = &excerpt->sets[set - row_sets];
        bool is_unsized = set->table == TABLE_SIZING && !snapshot->demand && chosen->count == 0;
        if (!chosen->is_wanted || is_unsized)
            continue;
        const char *reason = row_set_missing(set, snapshot);
        if (reason)
            json_object_set_new(errors, set->name, json_from_text(reason));
        bool is_void =
            reason && (set->contract || (set->table == TABLE_CAPACITY && chosen->count == 0));
        LateRows rows = {.columns = row_set_columns(set), .chosen = *chosen, .set = set};
        json_object_set_new(root, set->name, is_void ? json_null() : document_rows(document, rows));
    }
    json_object_set_new(root, "errors", errors);
}

static json_t *patterns_to_json(Texts patterns)
{
    if (patterns.count > 1)
        return json_from_texts(&patterns);
    return json_from_text(patterns.count == 1 ? patterns.items[0] : NULL);
}

Document snapshot_to_document(const Snapshot *snapshot, const Excerpt *excerpt)
{
    ColumnList fleet_columns = stored_columns(TABLE_FLEET);
    /* A recording is indexed from these first members alone, so the findings get a place here. */
    json_t *root = json_pack(
        "{si si ss ss s{so so so} ss sn so s{so so}}", "format", JSON_FORMAT, "contract_version",
        CONTRACT_VERSION, "taken_at", instant_to_iso(snapshot->taken_at).text, "window",
        window_names[snapshot->window], "source", "host", json_from_text(snapshot->host),
        "database", json_from_text(snapshot->database), "schema", json_from_text(snapshot->schema),
        "status", excerpt->status, "findings", "fleet",
        json_from_row(&fleet_columns, &snapshot_fleet(snapshot)->row), "scope", "queue",
        patterns_to_json(excerpt->scope.queues), "actor", patterns_to_json(excerpt->scope.actors));
    if (snapshot->is_past)
        json_object_set_new(root, "past", json_true());
    Document document = {.root = root};
    add_sets(&document, snapshot, excerpt);
    json_add_what_is_missing(root, snapshot);
    json_object_set_new(root, "details", details_object(&document, snapshot, excerpt));
    return document;
}

static int append_chunk(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

/* It frees the value. */
static void write_value(Buffer *out, json_t *value)
{
    json_dump_callback(value, append_chunk, out,
                       JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY |
                           JSON_REAL_PRECISION(15));
    json_decref(value);
}

static void write_rows(Buffer *out, const LateRows *rows)
{
    buffer_add(out, "[");
    for (size_t i = 0, written = 0; i < rows->chosen.count; i++) {
        const Row *row = rows->chosen.rows[i];
        if (rows->set && !row_set_takes(rows->set, row))
            continue;
        buffer_add(out, written++ > 0 ? "," : "");
        write_value(out, rows->convert ? rows->convert(row, rows->context)
                                       : json_from_row(&rows->columns, row));
    }
    buffer_add(out, "]");
}

static void write_part(Buffer *out, const Document *document, json_t *part)
{
    EACH (const LateRows, rows, document->late) {
        if (rows->array == part) {
            write_rows(out, rows);
            return;
        }
    }
    if (!json_is_object(part)) {
        write_value(out, json_incref(part));
        return;
    }
    buffer_add(out, "{");
    size_t written = 0;
    for (void *member = json_object_iter(part); member;
         member = json_object_iter_next(part, member)) {
        buffer_add(out, written++ > 0 ? "," : "");
        write_value(out, json_string(json_object_iter_key(member)));
        buffer_add(out, ":");
        write_part(out, document, json_object_iter_value(member));
    }
    buffer_add(out, "}");
}

void document_end_line(Buffer *out, Document *document)
{
    write_part(out, document, document->root);
    buffer_add(out, "\n");
    json_decref(document->root);
    ARRAY_FREE(document->late);
}
