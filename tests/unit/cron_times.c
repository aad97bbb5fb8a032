#include "analysis/cron_times.h"

#include "unit.h"

/* 1 March 2026 is a Sunday. */
static const struct {
    const char *expression;
    const char *time;
    bool is_included;
} CASES[] = {
    {"*/10 * * * *", "2026-03-01T03:20:00.000000Z", true},
    {"*/10 * * * *", "2026-03-01T03:20:01.000000Z", false},
    {"*/10 * * * *", "2026-03-01T03:21:00.000000Z", false},
    {"* * * * * */15", "2026-03-01T03:21:45.000000Z", true},
    {" 5/20\t1,3  * * * ", "2026-03-01T03:45:00.000000Z", true},
    {"0 22-2 * * *", "2026-03-01T01:00:00.000000Z", true},
    {"0 22-2 * * *", "2026-03-01T03:00:00.000000Z", false},
    {"0 9 * * MON-fri", "2026-03-02T09:00:00.000000Z", true},
    {"0 9 * * MON-fri", "2026-03-01T09:00:00.000000Z", false},
    {"0 9 ? mar 7", "2026-03-01T09:00:00.000000Z", true},
    {"0 9 * apr *", "2026-03-01T09:00:00.000000Z", false},
    {"0 9 15 * 1", "2026-03-02T09:00:00.000000Z", true},
    {"0 9 15 * 1", "2026-03-15T09:00:00.000000Z", true},
    {"0 9 15 * 1", "2026-03-03T09:00:00.000000Z", false},
    {"0 9 L * *", "2026-03-31T09:00:00.000000Z", true},
    {"@weekly", "2026-03-01T00:00:00.000000Z", true},
    {"@weekly", "2026-03-02T00:00:00.000000Z", false},
};

START_TEST(an_expression_names_its_times)
{
    CronTimes times;
    Instant time = 0;
    ck_assert(cron_times_parse(&times, CASES[_i].expression));
    ck_assert(instant_from_iso(CASES[_i].time, &time));
    ck_assert_int_eq(cron_times_include(&times, time), CASES[_i].is_included);
}
END_TEST

START_TEST(times_are_counted_as_they_are_named)
{
    CronTimes times;
    Instant after = 0;
    ck_assert(cron_times_parse(&times, CASES[_i].expression));
    ck_assert(instant_from_iso(CASES[_i].time, &after));
    after -= (Instant)random_below(7200) * SECOND + 1;
    Instant before = after + (Instant)random_below(14400) * SECOND;
    int64_t count = 0;
    for (Instant at = after + SECOND; at < before; at += SECOND)
        count += cron_times_include(&times, at);
    ck_assert_int_eq(cron_times_between(&times, after, before), count);
}
END_TEST

static const char *const UNREADABLE[] = {"",
                                         "* * * *",
                                         "60 * * * *",
                                         "*/0 * * * *",
                                         "1, * * * *",
                                         "H * * * *",
                                         "99999999999999999999 * * * *"};

START_TEST(an_unreadable_expression_is_refused)
{
    ck_assert(!cron_times_parse(&(CronTimes){0}, UNREADABLE[_i]));
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, an_expression_names_its_times, 0, COUNT_OF(CASES));
    tcase_add_loop_test(tests, times_are_counted_as_they_are_named, 0, COUNT_OF(CASES));
    tcase_add_loop_test(tests, an_unreadable_expression_is_refused, 0, COUNT_OF(UNREADABLE));
}
