#include "model/column.h"

#include <assert.h>
#include <math.h>

const Column *column_at(TableId table, FieldId field)
{
    const TableInfo *info = &table_info[table];
    for (const Column *column = info->columns; column < info->columns + info->count; column++)
        if (column->offset == field)
            return column;
    assert(field == NO_FIELD);
    return NULL;
}

Storage column_storage(const Column *column)
{
    switch (column->kind) {
    case CELL_TEXT:
    case CELL_STATE:
    case CELL_KEY:
        return STORED_TEXT;
    case CELL_LIST:
        return STORED_TEXTS;
    case CELL_SEVERITY:
        return STORED_SEVERITY;
    case CELL_FLAG:
        return STORED_FLAG;
    case CELL_TIME:
    case CELL_CLOCK:
        return STORED_INSTANT;
    case CELL_TREND:
        return STORED_TREND;
    default:
        return STORED_NUMBER;
    }
}

const void *column_field(const Column *column, const Row *row)
{
    return (const char *)row + column->offset;
}

void column_set_unknown(const Column *column, Row *row)
{
    void *field = (char *)row + column->offset;
    if (column_storage(column) == STORED_NUMBER)
        *(double *)field = NAN;
    else if (column_storage(column) == STORED_INSTANT)
        *(Instant *)field = INSTANT_NONE;
}

const char *column_reason(const Column *column, const Row *row)
{
    return column->reason ? FIELD_OF(const char *, &(Column){.offset = column->reason}, row) : NULL;
}
