/* Numbers as people read them. An undefined value (NAN) is a dash. */
#pragma once

#include "base/instant.h"

/* 450ms, 2.5s, 4m10s, 1h05m, 3d02h */
Label format_duration(double seconds);
/* Only the larger unit, rounded down, so that it seldom changes: <1m, 4m, 1h, 3d */
Label format_rough_duration(double seconds);
/* 3,412 */
Label format_count(double count);
/* Seven characters at most: 999,999 then 1.23M. */
Label format_short_count(double count);
/* 0.002, 0.50, 6.2, 120. Only zero reads as 0. */
Label format_ratio(double ratio);
/* 0.4%, 95%. Only none and all read as 0% and 100%. */
Label format_percent(double share);
/* 48/s, 2.5/m, 11/h */
Label format_rate(double per_second);
/* In a unit that the other rate gets too, unless one of them would then need four digits. */
Label format_rate_beside(double per_second, double other);
/* The shortest digits that read back as the same number. */
Label format_exact(double number);
/* "1 worker", "3 workers" */
Label format_quantity(double count, const char *noun);
PRINTF_LIKE(1) Label label_printf(const char *format, ...);
