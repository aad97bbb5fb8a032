/* Integers in as few bytes as they need, and a reader that never leaves its bytes. */
#pragma once

#include <string.h>

#include "base/buffer.h"

/* Once it is damaged, it is empty and gives zeroes. It borrows its bytes. */
typedef struct {
    const char *bytes;
    size_t size;
    bool damaged;
} Reader;

static inline void put_number(Buffer *out, uint64_t value)
{
    unsigned char bytes[10];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (unsigned char)(value | 0x80);
    bytes[size++] = (unsigned char)value;
    buffer_append(out, bytes, size);
}

/* Short when the value is near the base, on either side. */
static inline void put_near(Buffer *out, int64_t value, int64_t base)
{
    uint64_t step = (uint64_t)value - (uint64_t)base;
    put_number(out, step << 1 ^ -(step >> 63));
}

/* With its size before it, so that a reader can skip it. Empties the block. */
static inline void put_block(Buffer *out, Buffer *block)
{
    put_number(out, block->size);
    buffer_append(out, buffer_text(block), block->size);
    buffer_truncate(block, 0);
}

/* Returns the condition. */
static inline bool reader_expect(Reader *in, bool condition)
{
    if (!condition)
        *in = (Reader){.damaged = true};
    return condition;
}

static inline uint64_t take_number(Reader *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; reader_expect(in, in->size > 0 && shift < 64); shift += 7) {
        unsigned char byte = (unsigned char)*in->bytes++;
        in->size--;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return 0;
}

static inline int64_t take_near(Reader *in, int64_t base)
{
    uint64_t code = take_number(in);
    return (int64_t)((uint64_t)base + (code >> 1 ^ -(code & 1)));
}

static inline Reader take_bytes(Reader *in, size_t size)
{
    if (!reader_expect(in, in->bytes && size <= in->size))
        return *in;
    in->bytes += size;
    in->size -= size;
    return (Reader){.bytes = in->bytes - size, .size = size};
}

static inline Reader take_block(Reader *in)
{
    return take_bytes(in, take_number(in));
}

static inline void take_copy(Reader *in, void *value, size_t size)
{
    Reader front = take_bytes(in, size);
    if (!front.damaged)
        memcpy(value, front.bytes, size);
}
