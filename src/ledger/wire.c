#include "ledger/wire.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

static Wire take(Wire *wire, size_t size)
{
    Wire front = {wire->bytes, MIN(size, wire->size)};
    if (front.size > 0) {
        wire->bytes += front.size;
        wire->size -= front.size;
    }
    return front;
}

int64_t wire_integer(Wire wire)
{
    uint64_t value = wire.size > 0 && wire.bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < wire.size; i++)
        value = value << 8 | (unsigned char)wire.bytes[i];
    return (int64_t)value;
}

int64_t wire_take_integer(Wire *wire, size_t size)
{
    return wire_integer(take(wire, size));
}

double wire_take_float(Wire *wire)
{
    int64_t bits = wire_take_integer(wire, sizeof bits);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

Instant wire_take_finite(Wire *wire)
{
    Instant at = wire_take_integer(wire, sizeof at);
    return instant_is_finite(at) ? at : INSTANT_NONE;
}

Uuid wire_take_uuid(Wire *wire)
{
    Uuid uuid = {0};
    Wire front = take(wire, sizeof uuid);
    if (front.size > 0)
        memcpy(&uuid, front.bytes, front.size);
    return uuid;
}

bool wire_flag(Wire wire)
{
    return wire_integer(wire) != 0;
}

double wire_number(Wire wire)
{
    return wire.bytes ? (double)wire_integer(wire) : NAN;
}

Instant wire_instant(Wire wire)
{
    return wire.bytes ? wire_integer(wire) : INSTANT_NONE;
}

uint64_t wire_interval(Wire wire)
{
    uint64_t time = (uint64_t)wire_take_integer(&wire, 8);
    return time + (uint64_t)wire_take_integer(&wire, 4) * (uint64_t)DAY;
}

const char *wire_text(Wire wire, Arena *arena)
{
    return wire.bytes ? text_keep(arena, wire.bytes, wire.size) : NULL;
}

const char *wire_uuid_text(Wire wire, Arena *arena)
{
    if (!wire.bytes)
        return NULL;
    Uuid uuid = wire_take_uuid(&wire);
    return arena_string(arena, uuid_to_text(&uuid).text);
}

Wire wire_elements(Wire array)
{
    size_t dimensions = (uint32_t)wire_take_integer(&array, 4);
    take(&array, 8 + 8 * dimensions); /* flags, element type, and each dimension's size and base */
    return array;
}

Wire wire_take_element(Wire *elements)
{
    int64_t size = wire_take_integer(elements, 4);
    return size < 0 ? (Wire){0} : take(elements, (size_t)size);
}

Texts wire_texts(Wire wire, Arena *arena)
{
    wire = wire_elements(wire);
    const char **items = arena_allocate(arena, wire.size / 4 * sizeof *items);
    size_t count = 0;
    while (wire.size >= 4)
        items[count++] = wire_text(wire_take_element(&wire), arena);
    return (Texts){items, count};
}
