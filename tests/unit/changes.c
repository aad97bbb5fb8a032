/* The detector of changes, on seeded series of each kind. */
#include "unit.h"

#include <math.h>

#include "analysis/changes.h"

enum { POINTS = 200, CHANGE = 170 };

static double uniform(void)
{
    return ((double)random_below(1000000) + 0.5) / 1e6;
}

/* So many tries at a level. A burst multiplies a rate's events, as batches do. */
static Point draw(SeriesKind kind, int tries, double level, double burst)
{
    Point point = {.weight = tries};
    for (int i = 0; i < tries; i++) {
        if (kind == SERIES_DURATION)
            point.amount -= level * log(uniform());
        else
            point.amount += (uniform() < level) * (kind == SERIES_RATE ? burst : 1);
    }
    return point;
}

static LevelSeries series_of(SeriesKind kind, const Point *points)
{
    return (LevelSeries){
        .kind = kind, .points = points, .count = POINTS, .evidence = ALARM_EVIDENCE};
}

START_TEST(noise_is_seldom_a_change)
{
    int alarms = 0;
    for (int round = 0; round < 100; round++) {
        Point points[POINTS];
        double level = 0.3 * pow(0.01, uniform());
        double burst = round % 2 ? 1 : 40;
        for (size_t i = 0; i < POINTS; i++)
            points[i] = draw((SeriesKind)_i, (int)random_below(60), level, burst);
        LevelSeries series = series_of((SeriesKind)_i, points);
        alarms += lasting_rise(&series, 2) > 0;
    }
    ck_assert_int_le(alarms, 1);
}

START_TEST(a_rise_is_found_where_it_began)
{
    Point points[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        points[i] = draw((SeriesKind)_i, 100, i < CHANGE ? 0.02 : 0.15, 1);
    LevelSeries series = series_of((SeriesKind)_i, points);
    ck_assert_double_eq_tol((double)latest_change(&series), CHANGE, 1.5);
    ck_assert_double_eq_tol(series_level(&series, CHANGE, POINTS), 0.15, 0.02);

    for (size_t i = POINTS - 10; i < POINTS; i++)
        points[i] = draw((SeriesKind)_i, 100, 0.4, 1);
    ck_assert_double_eq_tol((double)latest_change(&series), POINTS - 10, 1.5);
    ck_assert_double_eq_tol((double)lasting_rise(&series, 2), CHANGE, 1.5);

    for (size_t i = POINTS - 10; i < POINTS; i++)
        points[i] = draw((SeriesKind)_i, 100, 0.02, 1);
    ck_assert_uint_eq(lasting_rise(&series, 2), 0);
}

/* The few failures after it are over twice the none before it, but only by chance. */
START_TEST(an_episode_that_is_over_is_no_lasting_rise)
{
    Point points[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        points[i] = (Point){i > 20 && i % 10 == 0, 50};
    points[15].amount = points[16].amount = 15;
    LevelSeries series = series_of(SERIES_SHARE, points);
    ck_assert_uint_eq(lasting_rise(&series, 2), 0);
}

/* The second is weak, and follows a strong one closely. The first begins inside a point. */
START_TEST(each_episode_is_found_with_its_ends)
{
    Point points[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        points[i] = (Point){i >= 20 && i < 40 ? 100 : i >= 60 && i < 63 ? 15 : (int)(i % 2), 100};
    points[19].amount = 3;
    LevelSeries series = series_of(SERIES_RATE, points);
    Episodes episodes = find_episodes(&series, 0.01, 0.03);
    ck_assert_uint_eq(episodes.count, 2);
    ck_assert_uint_eq(episodes.items[0].first, 19);
    ck_assert_uint_eq(episodes.items[0].end, 40);
    ck_assert_uint_eq(episodes.items[1].first, 60);
    ck_assert_uint_eq(episodes.items[1].end, 63);
    ARRAY_FREE(episodes);
}

START_TEST(noise_is_seldom_an_episode)
{
    size_t alarms = 0;
    for (int round = 0; round < 100; round++) {
        Point points[POINTS];
        double level = 0.3 * pow(0.01, uniform());
        for (size_t i = 0; i < POINTS; i++)
            points[i] = draw(SERIES_RATE, (int)random_below(60), level, 1);
        LevelSeries series = series_of(SERIES_RATE, points);
        Episodes episodes = find_episodes(&series, level, 3 * level);
        alarms += episodes.count;
        ARRAY_FREE(episodes);
    }
    ck_assert_uint_le(alarms, 1);
}

UNIT_TESTS(tests)
{
    tcase_add_test(tests, each_episode_is_found_with_its_ends);
    tcase_add_test(tests, noise_is_seldom_an_episode);
    tcase_add_loop_test(tests, noise_is_seldom_a_change, SERIES_RATE, SERIES_DURATION + 1);
    tcase_add_test(tests, an_episode_that_is_over_is_no_lasting_rise);
    tcase_add_loop_test(tests, a_rise_is_found_where_it_began, SERIES_RATE, SERIES_DURATION + 1);
}
