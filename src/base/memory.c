#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CHUNK_BYTES = 1024, LARGEST_CHUNK_BYTES = 64 * 1024 };

struct ArenaChunk {
    struct ArenaChunk *older;
    size_t used;
    size_t size;
    int64_t words[];
};

static void *require(void *block)
{
    if (!block) {
        fputs("taskq-top: out of memory\n", stderr);
        abort(); /* the crash handler restores the terminal */
    }
    return block;
}

void *allocate(size_t count, size_t size)
{
    return require(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *block, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return require(NULL);
    return require(realloc(block, MAX(bytes, 1)));
}

char *copy_string(const char *text)
{
    return require(strdup(text));
}

void replace_string(char **slot, const char *text)
{
    char *copy = text ? copy_string(text) : NULL;
    free(*slot);
    *slot = copy;
}

void *array_reserve(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    *capacity = MAX(wanted, *capacity + *capacity / 2 + 2);
    return reallocate(items, *capacity, size);
}

void *arena_allocate(Arena *arena, size_t size)
{
    size = (size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
    struct ArenaChunk *chunk = arena->newest;
    if (!chunk || chunk->size - chunk->used < size) {
        size_t next = chunk ? MIN(chunk->size * 2, LARGEST_CHUNK_BYTES) : FIRST_CHUNK_BYTES;
        next = MAX(next, size);
        chunk = allocate(1, sizeof *chunk + next);
        chunk->older = arena->newest;
        chunk->size = next;
        arena->newest = chunk;
    }
    void *block = (char *)chunk->words + chunk->used;
    chunk->used += size;
    return block;
}

const char *arena_string(Arena *arena, const char *text)
{
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(arena_allocate(arena, size), text, size);
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        struct ArenaChunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
