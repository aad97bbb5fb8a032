/* A snapshot as JSON. The row sets hold exactly their contract's columns, and the rest is apart. */
#pragma once

#include <jansson.h>

#include "record/row_sets.h"

/* A later release may add to the JSON, but changes what is there only with a new number. */
enum { JSON_FORMAT = 1, CONTRACT_VERSION = 1 };

/* The rows to write of a set's table, in order. The set itself takes only its members of them. */
typedef struct {
    bool is_wanted;
    const Row *const *rows;
    size_t count;
} ChosenRows;

typedef struct {
    const char *status;
    Scope scope;
    ChosenRows sets[SET_COUNT];
    ChosenRows details[SET_COUNT];
} Excerpt;

typedef json_t *RowConverter(const Row *row, const void *context);

/* Rows that stand in a document as an empty array, and become JSON one at a time as it is written.
 */
typedef struct {
    const json_t *array;
    ColumnList columns;
    ChosenRows chosen;
    const RowSet *set;     /* takes only its members of them; or NULL */
    RowConverter *convert; /* is used in place of the columns; or NULL */
    const void *context;
} LateRows;

/* As a whole tree, a large snapshot would take ten times the memory of its text. */
typedef struct {
    json_t *root;
    ARRAY(LateRows) late;
} Document;

/* An array for the document's tree. The rows must last until the document is written. */
json_t *document_rows(Document *document, LateRows rows);
/* The same holds for the excerpt's rows. */
Document snapshot_to_document(const Snapshot *snapshot, const Excerpt *excerpt);
/* Appends it as one line, and frees it. */
void document_end_line(Buffer *out, Document *document);
/* The members "unread", "loading" and "omitted". */
void json_add_what_is_missing(json_t *root, const Snapshot *snapshot);
