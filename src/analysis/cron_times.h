/* The times of a cron expression: five fields, and perhaps a sixth for the second. */
#pragma once

#include "base/instant.h"

enum { CRON_MINUTE, CRON_HOUR, CRON_DAY, CRON_MONTH, CRON_WEEKDAY, CRON_SECOND, CRON_FIELDS };

typedef struct {
    uint64_t values[CRON_FIELDS]; /* a bit for each */
    bool needs_either_day;        /* cron takes either where both are restricted */
} CronTimes;

/* Days that it cannot read, such as the last of the month, count as every day. */
bool cron_times_parse(CronTimes *times, const char *expression);
/* Whether the expression names the second in which that local time lies. */
bool cron_times_include(const CronTimes *times, Instant local);
/* How many of its times lie after the second of one local time, and before that of another. */
int64_t cron_times_between(const CronTimes *times, Instant after, Instant before);
