/* The rate of arrivals: streams, changes of level, single bulks, and batches that keep coming. */
#include "unit.h"

#include "fleet.h"

static unsigned short seed[3];

typedef ARRAY(FleetJobs) JobList;

static void add_stream(JobList *jobs, double per_s, double from_s, double to_s)
{
    for (double age_s = from_s; (age_s -= log(1 - erand48(seed)) / per_s) < to_s;)
        ARRAY_PUSH(*jobs, (FleetJobs){PENDING, .age = age_s});
}

/* Frees the list. */
static double arrivals_per_s(JobList *jobs)
{
    Fleet fleet = {.actors = {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}},
                   .more_jobs = jobs->items,
                   .more_job_count = jobs->count};
    Snapshot *snapshot = fleet_snapshot(&fleet, NULL, NULL);
    double per_s =
        ((const CapacityRow *)snapshot_find(snapshot, TABLE_CAPACITY, "q"))->arrivals_per_s;
    snapshot_release(snapshot);
    ARRAY_FREE(*jobs);
    return per_s;
}

/* Of 200 series, how many give a rate within that share of the present one. */
static int count_near(double per_s, double earlier_per_s, int bulk, double share)
{
    int near = 0;
    seed[0] = seed[1] = seed[2] = 1;
    for (int i = 0; i < 200; i++) {
        JobList jobs = {0};
        add_stream(&jobs, per_s, 0, 40);
        add_stream(&jobs, earlier_per_s, 40, 300);
        ARRAY_PUSH(jobs, (FleetJobs){PENDING, bulk, 300 * erand48(seed)});
        near += fabs(arrivals_per_s(&jobs) / per_s - 1) < share;
    }
    return near;
}

/* Each share is three standard errors of the events that the rate can rest on. */
START_TEST(a_rate_follows_a_change_and_ignores_a_bulk)
{
    ck_assert_int_ge(count_near(3, 3, 0, 0.1), 190);
    ck_assert_int_ge(count_near(3, 3, 500, 0.1), 180);
    ck_assert_int_ge(count_near(9, 3, 0, 0.16), 190);
    ck_assert_int_ge(count_near(3, 9, 0, 0.28), 190);
}
END_TEST

static const struct {
    double every_s;
    int count;
    int actors; /* that take turns */
    double newest_s;
    bool is_a_rate;
} BATCHES[] = {
    {60, 5, 1, 12, true},   {20, 40, 1, 3, true},    {30, 20, 6, 12, true},
    {100, 18, 1, 70, true}, {130, 14, 3, 100, true}, {180, 10, 1, 179, true},
    {180, 10, 6, 30, true}, {900, 4, 2, 400, true},  {180, 3, 1, 30, true},
    {180, 2, 1, 30, false}, {60, 5, 1, 200, false},  {180, 10, 1, 500, false},
};

/* Beside a steady stream of one job in 5 s. */
START_TEST(batches_are_arrivals_while_they_keep_coming)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    JobList jobs = {0};
    ARRAY_PUSH(jobs, (FleetJobs){PENDING, 720, 1, .every = 5});
    for (int i = 0; i < BATCHES[_i].count; i++)
        ARRAY_PUSH(jobs, (FleetJobs){PENDING, (int)BATCHES[_i].every_s * 2,
                                     BATCHES[_i].newest_s + i * BATCHES[_i].every_s,
                                     .actor = names[i % BATCHES[_i].actors]});
    double expected = BATCHES[_i].is_a_rate ? 2.2 : 0.2;
    ck_assert_double_eq_tol(arrivals_per_s(&jobs) / expected, 1, 0.1);
}
END_TEST

/* The worker needs 400 s for each batch, and 200 s of the newest are left. */
START_TEST(a_batch_that_is_done_before_the_next_clears_at_its_own_pace)
{
    Fleet fleet = {.actors = {{"a"}}, .workers = {{1, .up = 9000, .slots = 1}}};
    JobList jobs = {0};
    for (int batch = 0; batch < 5; batch++) {
        double due_s = 201 + 600 * batch;
        for (int i = 0; i < 200; i++) {
            double claimed_s = due_s - 2 * i;
            FleetJobs job = {SUCCEEDED, .age = claimed_s - 2, .wait = 2 * i, .run = 2};
            if (claimed_s < 2)
                job = (FleetJobs){RUNNING, .age = claimed_s, .wait = 2 * i};
            ARRAY_PUSH(jobs, claimed_s < 0 ? (FleetJobs){PENDING, .age = due_s} : job);
        }
    }
    fleet.more_jobs = jobs.items;
    fleet.more_job_count = jobs.count;
    Snapshot *snapshot = fleet_snapshot(&fleet, NULL, NULL);
    const CapacityRow *row = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    ck_assert_double_eq_tol(row->arrivals_per_s, 200.0 / 600, 0.02);
    ck_assert_double_eq_tol(row->clears_in_s, 200, 10);
    snapshot_release(snapshot);
    ARRAY_FREE(jobs);
}
END_TEST

/* Five minutes hold two or three of them. */
START_TEST(rare_arrivals_are_measured_over_the_hour)
{
    JobList jobs = {0};
    ARRAY_PUSH(jobs, (FleetJobs){SUCCEEDED, 28, 5, .every = 130, .run = 1});
    ck_assert_double_eq_tol(arrivals_per_s(&jobs) * 130, 1, 0.05);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(slow_tests(), a_rate_follows_a_change_and_ignores_a_bulk);
    tcase_add_loop_test(tests, batches_are_arrivals_while_they_keep_coming, 0, COUNT_OF(BATCHES));
    tcase_add_test(tests, a_batch_that_is_done_before_the_next_clears_at_its_own_pace);
    tcase_add_test(tests, rare_arrivals_are_measured_over_the_hour);
}
