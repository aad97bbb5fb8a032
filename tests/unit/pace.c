#include "source/pace.h"

#include "unit.h"

static double interval_after(Pace *pace, double busy_s)
{
    pace_note_success(pace, busy_s);
    return pace_interval(pace_cost(pace), 2);
}

START_TEST(one_stall_does_not_set_the_pace)
{
    Pace pace = {0};
    for (int i = 0; i < 3 * PACE_MEMORY; i++)
        ck_assert_double_eq(interval_after(&pace, i == 0 || i == 10 ? 30 : 0.1), 2);
}
END_TEST

START_TEST(a_slow_server_gets_three_quarters_of_the_time)
{
    Pace pace = {0};
    interval_after(&pace, 3);
    for (int i = 0; i < 2 * PACE_MEMORY; i++)
        ck_assert_double_eq(interval_after(&pace, 3), 15);
    for (int i = 0; i < PACE_MEMORY - 2; i++)
        interval_after(&pace, 0.1);
    ck_assert_double_eq(interval_after(&pace, 0.1), 2);
}
END_TEST

START_TEST(uneven_refreshes_stay_within_a_quarter)
{
    for (int tenths = 10; tenths < 30; tenths++) {
        Pace pace = {0};
        double busy_s = 0;
        double elapsed_s = 0;
        for (int i = -PACE_MEMORY; i < 10 * PACE_MEMORY; i++) {
            double cost_s = i % PACE_MEMORY == 0 ? tenths / 10.0 : 1;
            double interval_s = interval_after(&pace, cost_s);
            busy_s += i < 0 ? 0 : cost_s;
            elapsed_s += i < 0 ? 0 : interval_s;
        }
        ck_assert_double_le(busy_s / elapsed_s, 0.25);
    }
}
END_TEST

START_TEST(stalls_that_keep_coming_count)
{
    Pace pace = {0};
    for (int i = 0; i < PACE_MEMORY; i++)
        interval_after(&pace, i % 3 == 0 ? 7 : 0);
    ck_assert_double_eq(pace_interval(pace_cost(&pace), 2), 10);
}
END_TEST

START_TEST(retries_back_off_to_three_seconds)
{
    Pace pace = {0};
    static const double waits[] = {0.25, 0.5, 1, 2, 3, 3};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        pace_note_failure(&pace);
        ck_assert_double_eq(pace.backoff_s, waits[i]);
    }
    pace_note_success(&pace, 0);
    ck_assert_double_eq(pace.backoff_s, 0);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, one_stall_does_not_set_the_pace);
    tcase_add_test(tests, a_slow_server_gets_three_quarters_of_the_time);
    tcase_add_test(tests, uneven_refreshes_stay_within_a_quarter);
    tcase_add_test(tests, stalls_that_keep_coming_count);
    tcase_add_test(tests, retries_back_off_to_three_seconds);
}
