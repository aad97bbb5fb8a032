#include "unit.h"

#include <math.h>

#include "base/format.h"
#include "history/distribution.h"

static void reads(Label label, const char *want)
{
    ck_assert_str_eq(label.text, want);
}

START_TEST(durations)
{
    reads(format_duration(0.45), "450ms");
    reads(format_duration(0.9996), "1.0s");
    reads(format_duration(2.5), "2.5s");
    reads(format_duration(59.6), "1m00s");
    reads(format_duration(250), "4m10s");
    reads(format_duration(3900), "1h05m");
    reads(format_duration(74 * 3600), "3d02h");
    reads(format_duration(-250), "-4m10s");
    reads(format_duration(NAN), "-");
    reads(format_rough_duration(59.9), "<1m");
    reads(format_rough_duration(3599.9), "59m");
}

START_TEST(a_little_never_reads_as_none_nor_most_as_all)
{
    reads(format_duration(1e-5), "<1ms");
    reads(format_ratio(1e-5), "<0.001");
    reads(format_percent(1e-5), "<0.1%");
    reads(format_percent(0.9999), ">99%");
    reads(format_rate(1.0 / 3600 / 2), "12/d");
    reads(format_rate_beside(2, 0.5), "120/m");
    reads(format_rate_beside(0.5, 2), "30/m");
    reads(format_rate_beside(17, 0.5), "17/s");
    reads(format_rate_beside(0.5, NAN), "30/m");
}

START_TEST(counts)
{
    reads(format_count(-1234567), "-1,234,567");
    reads(format_short_count(999999), "999,999");
    reads(format_short_count(1234567), "1.23M");
    reads(format_short_count(NAN), "-");
    reads(format_quantity(1, "job"), "1 job");
}

START_TEST(a_number_reads_the_same_after_a_recording)
{
    static Label (*const formats[])(double) = {format_duration, format_rough_duration, format_count,
                                               format_ratio,    format_percent,        format_rate};
    static const double spans[] = {60, 300, 2000, 3600, 21600, 86400, 604800};
    for (size_t span = 0; span < COUNT_OF(spans); span++) {
        for (int jobs = 1; jobs <= 2000; jobs++) {
            double live = jobs / spans[span];
            double recorded = strtod(label_printf("%.15g", live).text, NULL);
            for (size_t i = 0; i < COUNT_OF(formats); i++)
                reads(formats[i](recorded), formats[i](live).text);
        }
    }
}

START_TEST(any_instant_survives_its_text)
{
    reads(instant_to_iso(-1), "1999-12-31T23:59:59.999999Z");
    reads(instant_to_iso(INSTANT_PAST), "-infinity");
    for (int round = 0; round < 5000; round++) {
        Instant at = (Instant)(random_bits() >> (2 + random_below(40))) - 365 * DAY * 2000;
        Instant back = 0;
        ck_assert(instant_from_iso(instant_to_iso(at).text, &back));
        ck_assert_int_eq(back, at);
    }
    ck_assert(!instant_from_iso("2026-03-01T03:14:07Z", &(Instant){0}));
}

static int compare_samples(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* By way of packed pieces, as the history's buckets are added up. */
static Distribution merged_from_pieces(const int64_t *samples, size_t count, size_t exact_limit)
{
    Distribution whole = {0};
    for (size_t next = 0; next < count;) {
        Distribution piece = {0};
        for (size_t size = 1 + random_below(600); size > 0 && next < count; size--)
            distribution_add(&piece, samples[next++], exact_limit);
        Buffer packed = {0};
        distribution_pack(&piece, &packed);
        Reader in = {.bytes = packed.bytes, .size = packed.size};
        distribution_unpack(&whole, &in, exact_limit);
        ck_assert(in.size == 0 && !in.damaged);
        buffer_free(&packed);
        distribution_free(&piece);
    }
    return whole;
}

START_TEST(percentiles_are_exact_for_few_and_within_a_percent_for_many)
{
    int64_t samples[3000];
    for (int round = 0; round < 300; round++) {
        size_t count = 1 + random_below(round % 2 ? COUNT_OF(samples) : 300);
        size_t limit = round % 5 ? LIVE_EXACT_SAMPLES : ALL_SAMPLES_EXACT;
        for (size_t i = 0; i < count; i++)
            samples[i] = (int64_t)(random_bits() >> (24 + random_below(40))) * (i % 9 ? 1 : -1);
        Distribution waits = merged_from_pieces(samples, count, limit);
        qsort(samples, count, sizeof *samples, compare_samples);
        ck_assert_double_eq(distribution_max(&waits), samples[count - 1] / 1e6);
        for (int percent = 50; percent <= 95; percent += 45) {
            double position = percent / 100.0 * (double)(count - 1);
            double below = (double)samples[(size_t)floor(position)] / 1e6;
            double above = (double)samples[(size_t)ceil(position)] / 1e6;
            double want = below + (position - floor(position)) * (above - below);
            ck_assert_double_eq_tol(distribution_percentile(&waits, percent / 100.0), want,
                                    1e-9 + (count > limit ? fabs(want) / 100 : 0));
        }
        distribution_free(&waits);
    }
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, durations);
    tcase_add_test(tests, a_little_never_reads_as_none_nor_most_as_all);
    tcase_add_test(tests, counts);
    tcase_add_test(tests, a_number_reads_the_same_after_a_recording);
    tcase_add_test(tests, any_instant_survives_its_text);
    tcase_add_test(tests, percentiles_are_exact_for_few_and_within_a_percent_for_many);
}
