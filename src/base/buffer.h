/* Growable bytes, always followed by a NUL. A zeroed Buffer is empty. */
#pragma once

#include <stdarg.h>

#include "base/memory.h"

typedef struct {
    char *bytes;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_add(Buffer *buffer, const char *text);
/* Adds the separator first, unless the buffer is empty. */
void buffer_join(Buffer *buffer, const char *separator, const char *text);
void buffer_repeat(Buffer *buffer, const char *text, int times);
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(Buffer *buffer, const char *format,
                                                          va_list arguments);
/* An argument may be the old text. */
PRINTF_LIKE(2) void buffer_replace(Buffer *buffer, const char *format, ...);
void buffer_truncate(Buffer *buffer, size_t size);
/* Never NULL. */
const char *buffer_text(const Buffer *buffer);
/* Gives back spare capacity, for a buffer that is kept long. */
void buffer_shrink(Buffer *buffer);
void buffer_free(Buffer *buffer);

/* Errors are text, for the caller to place. Replaces the error and returns false. */
PRINTF_LIKE(2) bool fail(Buffer *error, const char *format, ...);
