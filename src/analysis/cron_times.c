#include "analysis/cron_times.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"

#define ALL UINT64_MAX
#define SPACES " \t"

typedef struct {
    long low;
    long high;
    const char *names; /* of three letters each, from the lowest value on */
} Range;

static const Range RANGES[CRON_FIELDS] = {
    [CRON_MINUTE] = {0, 59, ""},
    [CRON_HOUR] = {0, 23, ""},
    [CRON_DAY] = {1, 31, ""},
    [CRON_MONTH] = {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    [CRON_WEEKDAY] = {0, 7, "sunmontuewedthufrisat"}, /* 7 is Sunday too */
    [CRON_SECOND] = {0, 59, ""},
};

/* -1 if there is none. */
static long take_value(const char **text, const Range *range)
{
    for (const char *name = range->names; *name; name += 3) {
        if (strncasecmp(*text, name, 3) == 0) {
            *text += 3;
            return range->low + (name - range->names) / 3;
        }
    }
    if (!isdigit((unsigned char)**text))
        return -1;
    char *end = NULL;
    long value = strtol(*text, &end, 10);
    *text = end;
    return value >= range->low && value <= range->high ? value : -1;
}

static bool take(const char **text, char character)
{
    bool is_there = **text == character;
    *text += is_there;
    return is_there;
}

/* A star, a value or a span, perhaps with a step. 0 if it is none of these. */
static uint64_t take_term(const char **text, const Range *range)
{
    long first = range->low;
    long last = range->high;
    if (!take(text, '*') && !take(text, '?')) {
        first = take_value(text, range);
        if (take(text, '-'))
            last = take_value(text, range);
        else if (**text != '/')
            last = first;
    }
    long step = take(text, '/') ? take_value(text, &(Range){1, 60, ""}) : 1;
    if (first < 0 || last < 0 || step < 0)
        return 0;
    /* A span such as 22-2 wraps around. */
    long count = range->high - range->low + 1;
    uint64_t values = 0;
    for (long i = 0; i <= (last - first + count) % count; i += step)
        values |= UINT64_C(1) << (range->low + (first - range->low + i) % count);
    return values;
}

static uint64_t read_field(const char *text, const Range *range)
{
    uint64_t values = 0;
    do {
        uint64_t term = take_term(&text, range);
        if (!term)
            return 0;
        values |= term;
    } while (take(&text, ','));
    return strchr(SPACES, *text) ? values : 0;
}

static const char *without_alias(const char *expression)
{
    static const char *const aliases[] = {"@hourly",  "@daily",  "@midnight", "@weekly",
                                          "@monthly", "@yearly", "@annually"};
    static const char *const meanings[] = {"0 * * * *", "0 0 * * *", "0 0 * * *", "0 0 * * 0",
                                           "0 0 1 * *", "0 0 1 1 *", "0 0 1 1 *"};
    int alias = text_choice(expression, aliases, COUNT_OF(aliases));
    return alias < 0 ? expression : meanings[alias];
}

bool cron_times_parse(CronTimes *times, const char *expression)
{
    *times = (CronTimes){.values[CRON_SECOND] = 1, .needs_either_day = true};
    const char *text = without_alias(expression);
    int field = 0;
    for (; *(text += strspn(text, SPACES)) && field < CRON_FIELDS; field++) {
        uint64_t values = read_field(text, &RANGES[field]);
        if (field == CRON_DAY || field == CRON_WEEKDAY) {
            values = values ? values : ALL;
            times->needs_either_day &= strcspn(text, SPACES) > 1 || !strchr("*?", *text);
        }
        if (!values)
            return false;
        times->values[field] = values;
        text += strcspn(text, SPACES);
    }
    times->values[CRON_WEEKDAY] |= times->values[CRON_WEEKDAY] >> 7 & 1;
    return field > CRON_WEEKDAY;
}

static bool has(const CronTimes *times, int field, int64_t value)
{
    return times->values[field] >> value & 1;
}

bool cron_times_include(const CronTimes *times, Instant local)
{
    int64_t of_day = local - instant_floor(local, DAY);
    if (!has(times, CRON_SECOND, of_day % MINUTE / SECOND) ||
        !has(times, CRON_MINUTE, of_day % HOUR / MINUTE) || !has(times, CRON_HOUR, of_day / HOUR))
        return false;
    time_t seconds = (time_t)instant_to_unix(local - of_day);
    struct tm date;
    if (!gmtime_r(&seconds, &date))
        return false;
    int days = has(times, CRON_DAY, date.tm_mday) + has(times, CRON_WEEKDAY, date.tm_wday);
    return has(times, CRON_MONTH, date.tm_mon + 1) && days >= 2 - times->needs_either_day;
}

int64_t cron_times_between(const CronTimes *times, Instant after, Instant before)
{
    CronTimes hours = *times;
    hours.values[CRON_MINUTE] = hours.values[CRON_SECOND] = ALL;
    int64_t count = 0;
    Instant end = instant_floor(before, SECOND);
    for (Instant at = instant_floor(after, SECOND) + SECOND; at < end;) {
        Instant hour = instant_floor(at, HOUR);
        Instant hour_end = MIN(hour + HOUR, end);
        for (at = cron_times_include(&hours, at) ? at : hour_end; at < hour_end;) {
            Instant minute = instant_floor(at, MINUTE);
            Instant minute_end = MIN(minute + MINUTE, end);
            uint64_t seconds = (UINT64_C(1) << (minute_end - minute) / SECOND) -
                               (UINT64_C(1) << (at - minute) / SECOND);
            if (has(times, CRON_MINUTE, (minute - hour) / MINUTE))
                count += __builtin_popcountll(times->values[CRON_SECOND] & seconds);
            at = minute_end;
        }
    }
    return count;
}
