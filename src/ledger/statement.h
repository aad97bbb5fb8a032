/*
 * The statements of sql/, made ready for one schema. In them, {schema} is its quoted name,
 * {table.column|fallback} a column that older schemas lack, and {>name} another file.
 */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *schema;
    const char
        *optional_columns; /* those that exist: " jobs.snooze_count queues.max_concurrent " */
} Layout;

/* Only such a name may go into a Layout. */
bool schema_name_is_valid(const char *name);
bool layout_has(const Layout *layout, const char *table_and_column);
void statement_expand(Buffer *out, const char *name, const Layout *layout);
