/* Points in database time, as PostgreSQL sends them: microseconds since 2000-01-01 UTC. */
#pragma once

#include "base/memory.h"

typedef int64_t Instant;

#define INSTANT_PAST INT64_MIN /* -infinity */
#define INSTANT_NONE (INT64_MIN + 1)
#define INSTANT_FUTURE INT64_MAX /* infinity */

#define SECOND INT64_C(1000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

typedef struct {
    char text[48];
} Label;

bool instant_is_finite(Instant instant);
/* NAN if either is none, and an infinity if one is infinite. */
double seconds_between(Instant from, Instant to);
double instant_to_unix(Instant instant);
/* An infinity or a none stays as it is. */
Instant instant_plus(Instant instant, int64_t span);
Instant instant_floor(Instant instant, int64_t step);
/* For qsort. */
int compare_instants(const void *a, const void *b);
/* Like SQL's least and greatest, these skip a none. */
Instant instant_earlier(Instant a, Instant b);
Instant instant_later(Instant a, Instant b);

/* ISO 8601 in UTC with microseconds, or "infinity" or "-infinity". */
Label instant_to_iso(Instant instant);
bool instant_from_iso(const char *text, Instant *instant);
/* "03:14:07Z" */
Label instant_to_clock(Instant instant);
/* "2026-03-01 03:14:07Z" */
Label instant_to_date(Instant instant);

/* Seconds on a clock that only serves to measure intervals. */
double monotonic_seconds(void);
/* For poll(): the time left until a monotonic deadline, rounded up. */
int milliseconds_until(double deadline);
