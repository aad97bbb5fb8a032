#include "base/format.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const Label DASH = {"-"};

Label label_printf(const char *format, ...)
{
    Label label = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

/* A recording keeps 15 digits, and a tie such as 6.25 must round the same way in its replay. */
static double settled(double number)
{
    double size = fabs(number);
    return size > 1e-6 && size < 1e6 ? round(number * 1e9) / 1e9 : number;
}

static Label two_units(const char *sign, double small, double per_large, const char *names)
{
    return label_printf("%s%.0f%c%02.0f%c", sign, floor(small / per_large), names[0],
                        floor(fmod(small, per_large)), names[1]);
}

Label format_duration(double seconds)
{
    if (isnan(seconds))
        return DASH;
    const char *sign = seconds < 0 ? "-" : "";
    double size = settled(fabs(seconds));
    if (size == 0)
        return (Label){"0ms"};
    if (size < 0.0005)
        return label_printf("%s<1ms", sign);
    if (size < 0.9995)
        return label_printf("%s%.0fms", sign, size * 1000);
    if (size < 9.95)
        return label_printf("%s%.1fs", sign, size);
    size = round(size);
    if (size < 60)
        return label_printf("%s%.0fs", sign, size);
    if (size < 3600)
        return two_units(sign, size, 60, "ms");
    if (size < 86400)
        return two_units(sign, size / 60, 60, "hm");
    if (size < 1000 * 86400.0)
        return two_units(sign, size / 3600, 24, "dh");
    double years = size / (365.25 * 86400);
    return years < 9999 ? label_printf("%s%.0fy", sign, years) : label_printf("%sever", sign);
}

Label format_rough_duration(double seconds)
{
    seconds = settled(seconds);
    if (seconds < 60)
        return (Label){"<1m"};
    Label label = format_duration(floor(seconds));
    char *unit = strpbrk(label.text, "mhd");
    if (unit)
        unit[1] = '\0';
    return label;
}

Label format_count(double count)
{
    if (!isfinite(count))
        return DASH;
    count = settled(count);
    if (fabs(count) >= 1e18)
        return label_printf("%.2g", count);
    Label digits = label_printf("%.0f", fabs(count));
    Label label = {0};
    size_t used = 0;
    if (count <= -0.5)
        label.text[used++] = '-';
    size_t length = strlen(digits.text);
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            label.text[used++] = ',';
        label.text[used++] = digits.text[i];
    }
    return label;
}

Label format_short_count(double count)
{
    if (!isfinite(count) || (count > -99999.5 && count < 999999.5))
        return format_count(count);
    const char *unit = "kMGTP";
    for (count /= 1000; fabs(count) >= 999.5 && unit[1]; unit++)
        count /= 1000;
    return label_printf("%.3g%c", count, *unit);
}

Label format_ratio(double ratio)
{
    ratio = settled(ratio);
    double size = fabs(ratio);
    if (!isfinite(ratio) || size == 0 || size >= 99.95)
        return format_short_count(ratio);
    if (size < 0.0005)
        return (Label){"<0.001"};
    if (size < 0.095)
        return label_printf("%.3f", ratio);
    return label_printf("%.*f", size < 1.995 ? 2 : 1, ratio);
}

Label format_percent(double share)
{
    if (!isfinite(share))
        return DASH;
    share = settled(share);
    if (share > 0 && share < 0.0005)
        return (Label){"<0.1%"};
    if (share >= 0.995 && share < 1)
        return (Label){">99%"};
    return label_printf("%.*f%%", share > 0 && share < 0.0995 ? 1 : 0, share * 100);
}

static const struct {
    double seconds;
    char name;
} RATE_UNITS[] = {{1, 's'}, {60, 'm'}, {3600, 'h'}, {86400, 'd'}};

static size_t unit_of_rate(double per_second)
{
    size_t unit = 0;
    while (per_second != 0 && unit + 1 < COUNT_OF(RATE_UNITS) &&
           settled(fabs(per_second) * RATE_UNITS[unit].seconds) < 1)
        unit++;
    return unit;
}

Label format_rate_beside(double per_second, double other)
{
    if (!isfinite(per_second))
        return DASH;
    size_t unit = unit_of_rate(per_second);
    size_t shared = MAX(unit, unit_of_rate(other));
    if (settled(fmax(fabs(per_second), fabs(other)) * RATE_UNITS[shared].seconds) < 999.5)
        unit = shared;
    double rate = settled(per_second * RATE_UNITS[unit].seconds);
    if (rate != 0 && fabs(rate) < 9.95)
        return label_printf("%.1f/%c", rate, RATE_UNITS[unit].name);
    return label_printf("%s/%c", format_short_count(rate).text, RATE_UNITS[unit].name);
}

Label format_rate(double per_second)
{
    return format_rate_beside(per_second, per_second);
}

Label format_exact(double number)
{
    Label label = label_printf("%.15g", number);
    return strtod(label.text, NULL) == number ? label : label_printf("%.17g", number);
}

Label format_quantity(double count, const char *noun)
{
    return label_printf("%s %s%s", format_count(count).text, noun, count == 1 ? "" : "s");
}
