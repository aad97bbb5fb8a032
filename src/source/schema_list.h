/* The schemas that match a pattern. Tenants that come later are added, and none is ever dropped. */
#pragma once

#include "ledger/ledger.h"

typedef struct {
    const char *pattern; /* NULL for a plain name, which needs no list */
    Texts names;         /* every version of it lasts as long as the list */
    double listed_at;
    Arena arena;
} SchemaList;

SchemaList schema_list_new(const char *name_or_pattern);
/* Asks the server if it is time to. The first schema that is found becomes the ledger's. */
Trouble schema_list_update(SchemaList *list, Ledger *ledger);
void schema_list_free(SchemaList *list);
