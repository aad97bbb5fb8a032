/* Allocation that ends the program when it fails, growable arrays and arenas. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX((low), MIN((value), (high)))
#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

/* Without this, a failure aborts, which lets the terminal be restored. Call it before any thread.
 */
void memory_exit_when_out(int descriptor, const char *message, int status);

/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *copy_string(const char *text);
/* Frees *slot and stores a copy of text, which may be NULL. */
void replace_string(char **slot, const char *text);

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define ARRAY_PUSH(array, ...)                                                                     \
    ((array).items = array_reserve((array).items, &(array).capacity, (array).count + 1,            \
                                   sizeof(__typeof__(*(array).items))),                            \
     (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

#define ARRAY_LAST(array) (&(array).items[(array).count - 1])

#define ARRAY_FREE(array)                                                                          \
    (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

#define EACH(Type, item, array)                                                                    \
    for (Type *item = (array).items; (array).count > 0 && item < (array).items + (array).count;    \
         item++)

__attribute__((returns_nonnull)) void *array_reserve(void *items, size_t *capacity, size_t wanted,
                                                     size_t size);

/* Many small blocks that are freed together. A zeroed Arena is empty. */
typedef struct {
    struct ArenaChunk *newest;
} Arena;

/* Zeroed, and aligned for any of our types. */
__attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t size);
/* NULL stays NULL. */
const char *arena_string(Arena *arena, const char *text);
PRINTF_LIKE(2) const char *arena_printf(Arena *arena, const char *format, ...);
void arena_free(Arena *arena);
