/* Records found by a key of bytes. The map owns both, and they never move. Zeroed is empty. */
#pragma once

#include "base/memory.h"

typedef struct {
    uint64_t hash;
    const char *key; /* followed by a NUL */
    size_t key_size;
    void *record;
} MapEntry;

typedef struct {
    ARRAY(MapEntry) entries; /* in the order of insertion */
    uint32_t *slots;
    size_t slot_count;
    Arena arena;
} Map;

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

void *map_find(const Map *map, const void *key, size_t key_size);
void *map_find_text(const Map *map, const char *key);
/* Finds the record, or adds a zeroed one. */
__attribute__((returns_nonnull)) void *map_obtain(Map *map, const void *key, size_t key_size,
                                                  size_t record_size);
__attribute__((returns_nonnull)) void *map_obtain_text(Map *map, const char *key,
                                                       size_t record_size);
void map_free(Map *map);
