/* Values in PostgreSQL's binary format. Reading past the end gives zeroes, never a fault. */
#pragma once

#include "model/facts.h"

typedef struct {
    const char *bytes; /* NULL for SQL's null */
    size_t size;
} Wire;

/* These take their bytes from the front. */
int64_t wire_take_integer(Wire *wire, size_t size);
double wire_take_float(Wire *wire);
/* The statements pack a null time as an infinity, which is none. */
Instant wire_take_finite(Wire *wire);
Uuid wire_take_uuid(Wire *wire);
/* From what wire_elements gave, while that has a size. */
Wire wire_take_element(Wire *elements);

/* These read a whole value. A null is false, 0, NAN, INSTANT_NONE or NULL. */
bool wire_flag(Wire wire);
int64_t wire_integer(Wire wire);
double wire_number(Wire wire);
Instant wire_instant(Wire wire);
/* In microseconds, and it may wrap. */
uint64_t wire_interval(Wire wire);
const char *wire_text(Wire wire, Arena *arena);
const char *wire_uuid_text(Wire wire, Arena *arena);
Texts wire_texts(Wire wire, Arena *arena);
/* An array of any dimensions comes out flat, as unnest gives it. */
Wire wire_elements(Wire array);
