/*
 * The statements of sql/, made ready for one schema and role. Outside quotes and comments:
 *
 *   {schema}                   the schema's quoted name
 *   {>name}                    another file
 *   {table.column|fallback}    the column, or the fallback if it is absent or not granted
 *   {table.column?then|else}   one text or the other; both may hold placeholders
 *   {release.old?then|else}    by whether the ledger is that of TaskQ 0.2.2
 *   {table.column}             the column, without which the statement cannot run
 */
#pragma once

#include "model/quoting.h"

/* The lists of columns look like " jobs.id jobs.queue ". */
typedef struct {
    const char *schema;
    const char *readable;
    const char *withheld; /* they exist, but the role has no grant */
} Layout;

/* Zeroed is empty. */
typedef struct {
    Buffer sql;
    Buffer obstacle; /* why it cannot run, or empty */
    Buffer withheld; /* the columns that it does without for lack of a grant, as in a Layout */
} Statement;

bool layout_has(const Layout *layout, const char *table_and_column);
bool layout_withholds(const Layout *layout, const char *table_and_column);
void statement_expand(Statement *out, const char *text, const Layout *layout);
void statement_free(Statement *statement);
