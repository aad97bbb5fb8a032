/* Changes of level in noisy timelines, and the words for them. */
#include "unit.h"

#include <math.h>

#include "analysis/levels.h"

/* 03:14:00 */
#define END (9000 * DAY + 3 * HOUR + 14 * MINUTE)

enum { STEPS = 60, CHANGE = 48 };

static float poisson(double mean)
{
    enum { TRIALS = 4000 };
    float count = 0;
    for (int i = 0; i < TRIALS; i++)
        count += (float)((double)random_below(1000000) < mean / TRIALS * 1e6);
    return count;
}

static Timeline *noisy_hour(double per_step, double arrivals_times, double run_times)
{
    Timeline *timeline = timeline_new(WINDOW_1H, END);
    float **values = timeline->fleet.values;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        values[curve] = arena_allocate(&timeline->arena, STEPS * sizeof(float));
    for (size_t step = 0; step < STEPS; step++) {
        bool is_after = step >= CHANGE;
        double run = (0.95 + (double)random_below(100) / 1000) * (is_after ? run_times : 1);
        values[CURVE_ARRIVALS][step] = poisson(per_step * (is_after ? arrivals_times : 1));
        values[CURVE_DEPARTURES][step] = poisson(per_step);
        values[CURVE_RUN_TIME][step] = values[CURVE_DEPARTURES][step] > 0 ? (float)run : NAN;
    }
    return timeline;
}

START_TEST(noise_is_no_change_at_any_rate)
{
    static const double rates[] = {0.1, 1, 5, 100};
    for (size_t round = 0; round < 60; round++) {
        Timeline *timeline = noisy_hour(rates[round % COUNT_OF(rates)], 1, 1);
        ck_assert_uint_eq(level_changes(timeline, &timeline->fleet).count, 0);
        timeline_release(timeline);
    }
}

START_TEST(a_change_is_found_at_its_step)
{
    static const struct {
        double arrivals_times;
        double run_times;
        const char *name;
    } cases[] = {{3, 1, "arrivals x"}, {0, 1, "arrivals stopped"}, {1, 12, "run time x12"}};
    Timeline *timeline = noisy_hour(100, cases[_i].arrivals_times, cases[_i].run_times);
    LevelChanges changes = level_changes(timeline, &timeline->fleet);
    ck_assert_uint_eq(changes.count, 1);
    ck_assert_uint_eq(changes.items[0].step, CHANGE);
    Label name = level_change_name(&changes.items[0]);
    ck_assert_mem_eq(name.text, cases[_i].name, strlen(cases[_i].name));
    timeline_release(timeline);
}

START_TEST(a_finding_is_dated_from_the_change_before_it)
{
    Timeline *timeline = noisy_hour(100, 1, 12);
    Buffer text = {0};
    ck_assert(!levels_describe_since(timeline, &timeline->fleet, END - 2 * HOUR, &text));
    ck_assert(levels_describe_since(timeline, &timeline->fleet, END - 5 * MINUTE, &text));
    ck_assert_str_eq(text.bytes, "since 03:02: arrivals as usual, run time 12 times its usual, "
                                 "departures as usual");
    buffer_free(&text);
    timeline_release(timeline);
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, noise_is_no_change_at_any_rate);
    tcase_add_loop_test(tests, a_change_is_found_at_its_step, 0, 3);
    tcase_add_test(tests, a_finding_is_dated_from_the_change_before_it);
}
