#include "source/schema_list.h"

#include <pthread.h>

#include "base/text.h"

struct SchemaList {
    const char *pattern;
    pthread_mutex_t mutex; /* guards the rest */
    char *first;
    Texts names;
    Arena arena;
};

SchemaList *schema_list_new(const char *pattern)
{
    SchemaList *list = allocate(1, sizeof *list);
    list->pattern = pattern;
    pthread_mutex_init(&list->mutex, NULL);
    return list;
}

void schema_list_free(SchemaList *list)
{
    pthread_mutex_destroy(&list->mutex);
    arena_free(&list->arena);
    free(list->first);
    free(list);
}

Trouble schema_list_update(SchemaList *list, Ledger *ledger)
{
    Arena arena = {0};
    Texts names = ledger_find_schemas(ledger, list->pattern, &arena);
    pthread_mutex_lock(&list->mutex);
    arena_free(&list->arena);
    list->arena = arena;
    list->names = names;
    if (!list->first && names.count > 0) {
        list->first = copy_string(names.items[0]);
        ledger_set_schema(ledger, list->first);
    }
    pthread_mutex_unlock(&list->mutex);
    return ledger_trouble(ledger);
}

Texts schema_list_names(SchemaList *list, Arena *arena)
{
    pthread_mutex_lock(&list->mutex);
    size_t count = list->names.count;
    const char **names = arena_allocate(arena, (count + 1) * sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = arena_string(arena, list->names.items[i]);
    pthread_mutex_unlock(&list->mutex);
    return (Texts){.items = names, .count = count};
}

const char *schema_list_first(SchemaList *list)
{
    pthread_mutex_lock(&list->mutex);
    const char *first = list->first;
    pthread_mutex_unlock(&list->mutex);
    return first;
}

bool schema_list_has_first(SchemaList *list)
{
    bool has_first = false;
    pthread_mutex_lock(&list->mutex);
    for (size_t i = 0; i < list->names.count; i++)
        has_first |= text_equal(list->names.items[i], list->first);
    pthread_mutex_unlock(&list->mutex);
    return has_first;
}
