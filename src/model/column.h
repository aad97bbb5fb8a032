/* A column is one record. It drives the screen, the sort, the exports, the replay and the help. */
#pragma once

#include "base/buffer.h"
#include "model/snapshot.h"

typedef enum {
    CELL_TEXT,
    CELL_STATE, /* a mark, which sorts by its row's severity */
    CELL_KEY,   /* the key of another row */
    CELL_LIST,
    CELL_SEVERITY,
    CELL_FLAG,
    CELL_COUNT,
    CELL_NUMERAL, /* a number that names something, such as a pid */
    CELL_RATIO,
    CELL_BAR, /* a ratio, drawn; never exported */
    CELL_SHARE,
    CELL_SECONDS,
    CELL_MILLISECONDS,
    CELL_RATE,
    CELL_NET_RATE,
    CELL_TIME, /* shown relative to the snapshot */
    CELL_CLOCK,
    CELL_TREND,
} CellKind;

/* The C type of a kind's field. */
typedef enum {
    STORED_TEXT,
    STORED_TEXTS,
    STORED_SEVERITY,
    STORED_FLAG,
    STORED_NUMBER,
    STORED_INSTANT,
    STORED_TREND
} Storage;

typedef struct {
    const char *id; /* also its name in JSON and CSV */
    size_t offset;
    CellKind kind;
    const char *title;
    const char *help;
    size_t reason; /* the offset of a text that, when set, is shown in place of the value */
} Column;

enum { MAX_COLUMNS = 48 };

typedef struct {
    const Column *columns;
    size_t count;
    const char *key; /* the ids of the columns that a row's key is made of */
} TableColumns;

extern const TableColumns table_columns[TABLE_COUNT];

typedef struct {
    const Column *items[MAX_COLUMNS];
    int drop_order[MAX_COLUMNS]; /* a narrow screen drops the highest first, and never a 0 */
    size_t count;
} ColumnList;

/* By id or by title, in any letter case. NULL if there is none. */
const Column *column_named(TableId table, const char *name);
/* From ids, each with an optional drop order: "queue depth running:3". NULL gives all columns. */
ColumnList column_list(TableId table, const char *ids);

Storage column_storage(const Column *column);
const void *column_field(const Column *column, const Row *row);
#define FIELD_OF(Type, column, row) (*(Type const *)column_field((column), (row)))
const char *column_reason(const Column *column, const Row *row);
