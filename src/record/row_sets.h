/* The arrays of rows in a snapshot's JSON: their names, and the rows and columns that each takes.
 */
#pragma once

#include "model/column.h"

typedef enum {
    SET_QUEUES,
    SET_WAIT,
    SET_WAIT_BY_ACTOR,
    SET_IMBALANCE,
    SET_ACTOR_BACKLOG,
    SET_OVERPROVISIONING,
    SET_WORKERS,
    SET_DRAIN,
    SET_CRON,
    SET_FAILURES,
    SET_ERRORS,
    SET_RUNNING,
    SET_EVENTS,
    SET_CAPACITY,
    SET_OBJECTIVES,
    SET_SIZING,
    SET_FLOWS,
    SET_FINDINGS,
    SET_UNJUDGED,
    SET_COUNT
} RowSetId;

typedef struct {
    const char *name;
    TableId table;
    unsigned membership;     /* which of the table's rows it takes, or 0 for all */
    Parts needs;             /* without one of these it is incomplete */
    const FieldId *contract; /* TaskQ's columns, up to NO_FIELD; NULL in a set of our own */
    bool has_details;        /* its table's other rows and columns are under "details" */
    bool only_details;
    bool is_in_every_snapshot; /* whatever the view */
} RowSet;

extern const RowSet row_sets[SET_COUNT];

bool row_set_takes(const RowSet *set, const Row *row);
/* The contract's, or else all of its table's. */
ColumnList row_set_columns(const RowSet *set);
ColumnList stored_columns(TableId table);
bool table_is_stored(TableId table);
ColumnList key_columns(TableId table);
/* Why it is incomplete, or NULL. */
const char *row_set_missing(const RowSet *set, const Snapshot *snapshot);
