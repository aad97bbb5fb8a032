#include "app/moment.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/format.h"

#define DIGITS "0123456789"
#define LONGEST_SPAN (DAY * 365 * 100)

static bool take(const char **at, const char *any_of)
{
    bool is_there = **at && strchr(any_of, **at);
    *at += is_there;
    return is_there;
}

/* Adds so many units, from a number of one or two digits that is below the limit. */
static bool take_part(const char **at, int limit, int64_t unit, int64_t *sum)
{
    int number = 0;
    const char *start = *at;
    while (*at < start + 2 && isdigit((unsigned char)**at))
        number = 10 * number + *(*at)++ - '0';
    *sum += number * unit;
    return *at > start && number < limit;
}

/* "03:10", with any seconds and offset, as microseconds since midnight in UTC. */
static bool read_clock(const char *at, int64_t *time)
{
    if (!take_part(&at, 24, HOUR, time) || !take(&at, ":") || !isdigit((unsigned char)at[0]) ||
        !isdigit((unsigned char)at[1]) || !take_part(&at, 60, MINUTE, time))
        return false;
    if (take(&at, ":") && !take_part(&at, 60, SECOND, time))
        return false;
    if (take(&at, ".,"))
        for (int64_t unit = SECOND / 10; isdigit((unsigned char)*at); unit /= 10)
            *time += (*at++ - '0') * unit;
    at += strspn(at, " ");
    int64_t sign = *at == '-' ? 1 : -1;
    if (!take(&at, "+-"))
        return !*at || strcasecmp(at, "Z") == 0 || strcasecmp(at, "UTC") == 0;
    if (!take_part(&at, 24, sign * HOUR, time))
        return false;
    bool has_minutes = take(&at, ":") || *at;
    return (!has_minutes || take_part(&at, 60, sign * MINUTE, time)) && !*at;
}

static bool read_date(const char *text, Instant *at)
{
    struct tm parts = {0};
    const char *rest = strspn(text, DIGITS) == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    if (!rest)
        return false;
    Label midnight = label_printf("%04d-%02d-%02dT00:00:00.000000Z", parts.tm_year + 1900,
                                  parts.tm_mon + 1, parts.tm_mday);
    /* The 30th of February comes back as a day of March. */
    return instant_from_iso(midnight.text, at) &&
           strcmp(instant_to_iso(*at).text, midnight.text) == 0 &&
           (!*rest || (take(&rest, "Tt ") && read_clock(rest, at)));
}

static bool read_span(const char *at, int64_t *span)
{
    static const char letters[] = "smhdw";
    static const int64_t units[] = {SECOND, MINUTE, HOUR, DAY, 7 * DAY};
    double sum = 0;
    do {
        size_t length = strspn(at, DIGITS ".");
        char *end = NULL;
        double number = strtod(at, &end);
        const char *letter =
            at[length] ? strchr(letters, tolower((unsigned char)at[length])) : NULL;
        if (length == 0 || end != at + length || !letter)
            return false;
        sum += number * (double)units[letter - letters];
        at += length + 1;
    } while (*at);
    *span = (int64_t)fmin(sum, (double)LONGEST_SPAN);
    return true;
}

bool moment_parse(const char *text, Moment *moment, Buffer *error)
{
    int64_t amount = 0;
    if (*text == '-' && read_span(text + 1, &amount))
        *moment = (Moment){.kind = MOMENT_AGO, .amount = amount};
    else if (strspn(text, DIGITS) <= 2 && read_clock(text, &amount))
        *moment = (Moment){.kind = MOMENT_TIME_OF_DAY, .amount = (amount + DAY) % DAY};
    else if (read_date(text, &amount))
        *moment = (Moment){.kind = MOMENT_INSTANT, .amount = amount};
    else
        return fail(error,
                    "must be a real time such as 2026-03-01T03:10:00Z, 03:10 (in UTC) or -90m");
    return true;
}
