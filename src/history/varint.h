/* Integers in as few bytes as they need. Only for bytes that we packed ourselves. */
#pragma once

#include "base/buffer.h"

static inline void varint_put(Buffer *out, uint64_t value)
{
    unsigned char bytes[10];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (unsigned char)(value | 0x80);
    bytes[size++] = (unsigned char)value;
    buffer_append(out, bytes, size);
}

static inline uint64_t varint_take(const char **cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*(*cursor)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}
