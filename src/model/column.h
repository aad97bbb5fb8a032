/* A column is one record. It drives the screen, the sort, the exports, the replay and the help. */
#pragma once

#include "base/buffer.h"
#include "model/snapshot.h"

/* Names a column by its member, so that the compiler checks it: FIELD_ID(QueueRow, depth). */
typedef size_t FieldId;
#define FIELD_ID(RowType, member) offsetof(RowType, member)
#define NO_FIELD FIELD_ID(Row, key)
#define FIELD_QUEUE FIELD_ID(Row, queue)
#define FIELD_ACTOR FIELD_ID(Row, actor)
#define FIELD_STATE FIELD_ID(Row, mark)
#define FIELD_SEVERITY FIELD_ID(Row, severity)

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
    CELL_ATTAINMENT, /* a share whose last digits below 100% matter */
    CELL_SECONDS,
    CELL_MILLISECONDS,
    CELL_RATE,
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

/* How far a narrow screen may cut a text. Part of an id cannot be pasted into a query, but a
 * search takes the start of a job's. */
typedef enum { FIT_NAME, FIT_SENTENCE, FIT_ID, FIT_JOB_ID, FIT_WHOLE } Fit;

typedef struct {
    const char *id; /* also its name in JSON and CSV */
    FieldId offset;
    CellKind kind;
    const char *title;
    const char *help;
    Fit fit;
    float least_peak; /* of a trend, so that noise does not fill it */
    FieldId reason;   /* a text that, when set, is shown in place of the value */
    FieldId scale;    /* of a bar: what fills it, where that is known */
} Column;

enum { MAX_COLUMNS = 64, MAX_KEY_FIELDS = 3 };

typedef struct {
    const char *name;
    size_t row_size;
    const Column *columns;
    size_t count;
    FieldId key_fields[MAX_KEY_FIELDS]; /* what a row's key is made of, up to NO_FIELD */
    FieldId weight; /* past the row limit, more of this is kept first; NO_FIELD keeps the order */
} TableInfo;

extern const TableInfo table_info[TABLE_COUNT];

typedef struct {
    const Column *items[MAX_COLUMNS];
    int drop_order[MAX_COLUMNS]; /* a narrow screen drops the highest first, and never a 0 */
    size_t count;
} ColumnList;

/* NULL for NO_FIELD. The table must have any other. */
const Column *column_at(TableId table, FieldId field);

Storage column_storage(const Column *column);
const void *column_field(const Column *column, const Row *row);
#define FIELD_OF(Type, column, row) (*(Type const *)column_field((column), (row)))
void column_set_unknown(const Column *column, Row *row);
const char *column_reason(const Column *column, const Row *row);
