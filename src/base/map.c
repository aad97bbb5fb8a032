#include "base/map.h"

#include <string.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    uint64_t hash = seed ^ 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ byte[i]) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *find_slot(const Map *map, uint64_t hash, const void *key, size_t key_size)
{
    for (size_t probe = hash;; probe++) {
        uint32_t *slot = &map->slots[probe & (map->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const MapEntry *entry = &map->entries.items[*slot - 1];
        if (entry->hash == hash && entry->key_size == key_size &&
            memcmp(entry->key, key, key_size) == 0)
            return slot;
    }
}

static void grow(Map *map)
{
    free(map->slots);
    map->slot_count = MAX(map->slot_count * 2, 16);
    map->slots = allocate(map->slot_count, sizeof *map->slots);
    for (uint32_t i = 0; i < map->entries.count; i++) {
        const MapEntry *entry = &map->entries.items[i];
        *find_slot(map, entry->hash, entry->key, entry->key_size) = i + 1;
    }
}

void *map_find(const Map *map, const void *key, size_t key_size)
{
    if (map->entries.count == 0)
        return NULL;
    uint32_t slot = *find_slot(map, hash_bytes(0, key, key_size), key, key_size);
    return slot ? map->entries.items[slot - 1].record : NULL;
}

void *map_find_text(const Map *map, const char *key)
{
    return key ? map_find(map, key, strlen(key)) : NULL;
}

void *map_obtain(Map *map, const void *key, size_t key_size, size_t record_size)
{
    if (map->entries.count * 2 >= map->slot_count)
        grow(map);
    uint64_t hash = hash_bytes(0, key, key_size);
    uint32_t *slot = find_slot(map, hash, key, key_size);
    if (*slot == 0) {
        MapEntry entry = {
            .hash = hash,
            .key = memcpy(arena_allocate(&map->arena, key_size + 1), key, key_size),
            .key_size = key_size,
            .record = arena_allocate(&map->arena, record_size),
        };
        ARRAY_PUSH(map->entries, entry);
        *slot = (uint32_t)map->entries.count;
    }
    return map->entries.items[*slot - 1].record;
}

void *map_obtain_text(Map *map, const char *key, size_t record_size)
{
    return map_obtain(map, key, strlen(key), record_size);
}

void map_free(Map *map)
{
    ARRAY_FREE(map->entries);
    free(map->slots);
    arena_free(&map->arena);
    *map = (Map){0};
}
