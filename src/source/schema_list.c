#include "source/schema_list.h"

#include <string.h>

#include "base/map.h"

#define RELIST_AFTER_S 30.0

SchemaList schema_list_new(const char *name_or_pattern)
{
    return (SchemaList){.pattern = strpbrk(name_or_pattern, "*?[") ? name_or_pattern : NULL};
}

static void add_new_names(SchemaList *list, Texts found)
{
    Map known = {0};
    ARRAY(const char *) names = {0};
    for (size_t i = 0; i < list->names.count; i++) {
        map_obtain_text(&known, list->names.items[i], 1);
        ARRAY_PUSH(names, list->names.items[i]);
    }
    for (size_t i = 0; i < found.count; i++)
        if (!map_find_text(&known, found.items[i]))
            ARRAY_PUSH(names, arena_string(&list->arena, found.items[i]));
    if (names.count > list->names.count) {
        size_t size = names.count * sizeof *names.items;
        list->names =
            (Texts){.items = memcpy(arena_allocate(&list->arena, size), names.items, size),
                    .count = names.count};
    }
    ARRAY_FREE(names);
    map_free(&known);
}

Trouble schema_list_update(SchemaList *list, Ledger *ledger)
{
    bool is_first = list->names.count == 0;
    if (!list->pattern || (!is_first && monotonic_seconds() < list->listed_at + RELIST_AFTER_S))
        return TROUBLE_NONE;
    Arena arena = {0};
    add_new_names(list, ledger_find_schemas(ledger, list->pattern, &arena));
    arena_free(&arena);
    list->listed_at = monotonic_seconds();
    if (is_first && list->names.count > 0)
        ledger_set_schema(ledger, list->names.items[0]);
    return ledger_trouble(ledger);
}

void schema_list_free(SchemaList *list)
{
    arena_free(&list->arena);
}
