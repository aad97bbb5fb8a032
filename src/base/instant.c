#include "base/instant.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define UNIX_SECONDS_AT_EPOCH INT64_C(946684800)

bool instant_is_finite(Instant instant)
{
    return instant > INSTANT_NONE && instant < INSTANT_FUTURE;
}

static double as_double(Instant instant)
{
    if (instant_is_finite(instant))
        return (double)instant;
    if (instant == INSTANT_NONE)
        return NAN;
    return instant == INSTANT_FUTURE ? INFINITY : -INFINITY;
}

double seconds_between(Instant from, Instant to)
{
    return (as_double(to) - as_double(from)) / (double)SECOND;
}

double instant_to_unix(Instant instant)
{
    return seconds_between(-UNIX_SECONDS_AT_EPOCH * SECOND, instant);
}

Instant instant_plus(Instant instant, int64_t span)
{
    return instant_is_finite(instant) ? instant + span : instant;
}

Instant instant_floor(Instant instant, int64_t step)
{
    return instant - (instant % step + step) % step;
}

int compare_instants(const void *a, const void *b)
{
    return (*(const Instant *)a > *(const Instant *)b) -
           (*(const Instant *)a < *(const Instant *)b);
}

Instant instant_earlier(Instant a, Instant b)
{
    if (a == INSTANT_NONE || b == INSTANT_NONE)
        return a == INSTANT_NONE ? b : a;
    return MIN(a, b);
}

Instant instant_later(Instant a, Instant b)
{
    if (a == INSTANT_NONE || b == INSTANT_NONE)
        return a == INSTANT_NONE ? b : a;
    return MAX(a, b);
}

typedef enum { AS_ISO, AS_DATE, AS_CLOCK } Style;

static Label describe(Instant instant, Style style)
{
    if (instant == INSTANT_NONE)
        return (Label){"-"};
    if (!instant_is_finite(instant))
        return instant == INSTANT_FUTURE ? (Label){"infinity"} : (Label){"-infinity"};
    int64_t micros = (instant % SECOND + SECOND) % SECOND;
    time_t seconds = (time_t)(instant / SECOND - (instant % SECOND < 0) + UNIX_SECONDS_AT_EPOCH);
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    Label label = {0};
    size_t used = 0;
    if (style != AS_CLOCK) {
        used = (size_t)snprintf(label.text, sizeof label.text, "%04d", parts.tm_year + 1900);
        used += strftime(label.text + used, sizeof label.text - used,
                         style == AS_ISO ? "-%m-%dT" : "-%m-%d ", &parts);
    }
    used += strftime(label.text + used, sizeof label.text - used, "%H:%M:%S", &parts);
    if (style == AS_ISO)
        used +=
            (size_t)snprintf(label.text + used, sizeof label.text - used, ".%06" PRId64, micros);
    label.text[used] = 'Z';
    return label;
}

Label instant_to_iso(Instant instant)
{
    return describe(instant, AS_ISO);
}

Label instant_to_clock(Instant instant)
{
    return describe(instant, AS_CLOCK);
}

Label instant_to_date(Instant instant)
{
    return describe(instant, AS_DATE);
}

bool instant_from_iso(const char *text, Instant *instant)
{
    if (strcmp(text + (*text == '-'), "infinity") == 0) {
        *instant = *text == '-' ? INSTANT_PAST : INSTANT_FUTURE;
        return true;
    }
    /* strptime takes four digits of year, and PostgreSQL's years have up to six. */
    char *rest = NULL;
    long year = strtol(text, &rest, 10);
    struct tm parts = {0};
    const char *fraction = strptime(rest, "-%m-%dT%H:%M:%S.", &parts);
    if (!fraction || year < -4713 || year > 294276 || strspn(fraction, "0123456789") != 6 ||
        strcmp(fraction + 6, "Z") != 0)
        return false;
    parts.tm_year = (int)year - 1900;
    *instant = (timegm(&parts) - UNIX_SECONDS_AT_EPOCH) * SECOND + strtol(fraction, NULL, 10);
    return true;
}

double monotonic_seconds(void)
{
    struct timespec now;
#ifdef CLOCK_BOOTTIME
    clock_gettime(CLOCK_BOOTTIME, &now); /* data also ages while a laptop sleeps */
#else
    clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int milliseconds_until(double deadline)
{
    double left = ceil((deadline - monotonic_seconds()) * 1000);
    return (int)CLAMP(left, 0, 3600 * 1000);
}
