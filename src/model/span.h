/* Times and spans as a user gives them. Only a source has the clock that they are relative to. */
#pragma once

#include "base/buffer.h"
#include "model/window.h"

#define LONGEST_SPAN_DAYS 31

typedef enum { MOMENT_INSTANT, MOMENT_AGO, MOMENT_TIME_OF_DAY } MomentKind;

typedef struct {
    MomentKind kind;
    int64_t amount; /* an Instant, or microseconds before now, or since midnight in UTC */
} Moment;

/* --from and --to. Zeroed is the window that ends now. */
typedef struct {
    bool has_from;
    bool has_to;
    Moment from;
    Moment to;
} SpanChoice;

/* It holds its start. It holds its end only if that is the present. */
typedef struct {
    Instant from;
    Instant to;
} Span;

/* A time of day is the latest such. */
Instant moment_resolve(Moment moment, Instant now);
SpanChoice span_choice_of(Span span);
/* Finds the mistakes that need no clock, so that they are reported before connecting. */
bool span_choice_check(SpanChoice choice, Buffer *error);
/* Without a start it is as long as the window. An end in the future becomes now. */
bool span_resolve(SpanChoice choice, Window window, Instant now, Span *span, Buffer *error);
/* Appends "2026-03-01 03:00:00Z to 04:00:00Z". */
void span_describe(Buffer *out, Span span);
