/* The schemas that match a pattern. One poller lists them, and the main thread reads the list. */
#pragma once

#include "ledger/ledger.h"

typedef struct SchemaList SchemaList;

SchemaList *schema_list_new(const char *pattern);
void schema_list_free(SchemaList *list);
/* Asks the server. If no schema matches, that is a Trouble. */
Trouble schema_list_update(SchemaList *list, Ledger *ledger);
/* A copy of the names, in order. */
Texts schema_list_names(SchemaList *list, Arena *arena);
/* The schema of the poller that lists: the first that ever matched, or NULL. It never changes. */
const char *schema_list_first(SchemaList *list);
bool schema_list_has_first(SchemaList *list);
