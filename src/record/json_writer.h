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

/* The caller owns the object. */
json_t *snapshot_to_json(const Snapshot *snapshot, const Excerpt *excerpt);
/* The members "unread", "loading" and "omitted". */
void json_add_what_is_missing(json_t *root, const Snapshot *snapshot);
/* Appends it as one line, and frees it. */
void json_end_line(Buffer *out, json_t *value);
