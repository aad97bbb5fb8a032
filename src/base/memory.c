#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CHUNK_BYTES = 256, LARGEST_CHUNK_BYTES = 64 * 1024 };

struct ArenaChunk {
    struct ArenaChunk *older;
    size_t used;
    size_t size;
    int64_t words[];
};

static struct {
    int descriptor;
    const char *message;
    int status;
} last_words = {.descriptor = STDERR_FILENO, .message = "taskq-top: out of memory\n"};

void memory_exit_when_out(int descriptor, const char *message, int status)
{
    last_words.descriptor = descriptor;
    last_words.message = message;
    last_words.status = status;
}

static void *require(void *block)
{
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    if (block)
        return block;
    while (atomic_flag_test_and_set(&is_ending))
        pause(); /* another thread is saying it */
    ssize_t written = write(last_words.descriptor, last_words.message, strlen(last_words.message));
    (void)written;
    if (last_words.status != 0)
        _exit(last_words.status);
    abort();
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
    *capacity = MAX(wanted, *capacity + *capacity / 2 + 1);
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
