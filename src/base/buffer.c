#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

static char *make_room(Buffer *buffer, size_t extra)
{
    buffer->bytes = array_reserve(buffer->bytes, &buffer->capacity, buffer->size + extra + 1, 1);
    return buffer->bytes + buffer->size;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    memcpy(make_room(buffer, size), bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

void buffer_add(Buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_join(Buffer *buffer, const char *separator, const char *text)
{
    if (buffer->size > 0)
        buffer_add(buffer, separator);
    buffer_add(buffer, text);
}

void buffer_repeat(Buffer *buffer, const char *text, int times)
{
    for (int i = 0; i < times; i++)
        buffer_add(buffer, text);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (size <= 0)
        return;
    vsnprintf(make_room(buffer, (size_t)size), (size_t)size + 1, format, arguments);
    buffer->size += (size_t)size;
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_truncate(Buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->bytes[size] = '\0';
    }
}

const char *buffer_text(const Buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

void buffer_shrink(Buffer *buffer)
{
    if (!buffer->bytes)
        return;
    buffer->capacity = buffer->size + 1;
    buffer->bytes = reallocate(buffer->bytes, buffer->capacity, 1);
}

void buffer_free(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

__attribute__((format(printf, 2, 0))) static void replace(Buffer *buffer, const char *format,
                                                          va_list arguments)
{
    Buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    buffer_free(buffer);
    *buffer = text;
}

void buffer_replace(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    replace(buffer, format, arguments);
    va_end(arguments);
}

bool fail(Buffer *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    replace(error, format, arguments);
    va_end(arguments);
    return false;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    Buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    const char *text = arena_string(arena, buffer_text(&buffer));
    buffer_free(&buffer);
    return text;
}
