/* The autoscaler's number never stops work that is in hand, and counts only slots that are proven.
 */
#include "unit.h"

#include "fleet.h"

static const struct {
    double needed;
    Fleet fleet;
} CASES[] = {
    /* Nothing to do, now or yet. */
    {0, {.actors = {{"a"}}, .workers = {{2, .slots = 8}}, .jobs = {{ARMED, 5, -900}}}},
    /* Jobs of unknown length, or long ones, keep the workers that they are on. */
    {5, {.actors = {{"a"}}, .workers = {{9, .slots = 8}}, .jobs = {{RUNNING, 5, 20}}}},
    {1,
     {.actors = {{"a"}}, .workers = {{9, .slots = 8}}, .jobs = {{RUNNING, 5, 900, .worker = 1}}}},
    {5,
     {.actors = {{"a"}},
      .workers = {{9, .slots = 8}},
      .jobs = {{RUNNING, 5, 2}, {SUCCEEDED, 5, 2000, .run = 31}}}},
    /* Short ones take only their slots. */
    {1,
     {.actors = {{"a"}},
      .workers = {{9, .slots = 8}},
      .jobs = {{RUNNING, 5, 2}, {SUCCEEDED, 5, 2000, .run = 29}}}},
    /* Arrivals that would fill a worker's slots need some to spare. */
    {1,
     {.actors = {{"a"}},
      .workers = {{2, .slots = 8}},
      .jobs = {{SUCCEEDED, 400, .every = 1, .run = 6.5}}}},
    {2,
     {.actors = {{"a"}},
      .workers = {{2, .slots = 8}},
      .jobs = {{SUCCEEDED, 400, .every = 1, .run = 7.5}}}},
    /* Work that only a leader can release. */
    {1, {.actors = {{"a"}}, .jobs = {{ARMED, 5, 120}}}},
    {1, {.actors = {{"a"}}, .schedules = {{"nightly", .late = 120}}}},
    {0, {.actors = {{"a"}}, .schedules = {{"nightly"}}}},
    {1, {.actors = {{"a"}}, .jobs = {{RUNNING, 3, 900, .lease_expired = 600}}}},
    /* The first jobs of an actor, with nobody to run them. */
    {1, {.actors = {{"a"}}, .jobs = {{PENDING, 50, 120}}}},
    /* Six of ten workers run a job each, and none has been seen to run two. */
    {8,
     {.actors = {{"a"}},
      .workers = {{10}},
      .jobs = {{SUCCEEDED, 400, .every = 1, .run = 6}, {RUNNING, 6, .every = 1}}}},
    /* Hung jobs take every slot. */
    {NAN,
     {.actors = {{"a"}},
      .workers = {{1, .up = 9000, .slots = 4}},
      .jobs = {{SUCCEEDED, 50, 1000, .run = 1}, {RUNNING, 4, 900}, {PENDING, 300, 800}}}},
};

START_TEST(a_fleet_needs_so_many_workers)
{
    Snapshot *snapshot = fleet_snapshot(&CASES[_i].fleet, NULL, NULL);
    const CapacityRow *row = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    if (isnan(CASES[_i].needed))
        ck_assert_double_nan(row->workers_needed);
    else
        ck_assert_double_eq(row->workers_needed, CASES[_i].needed);
    snapshot_release(snapshot);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, a_fleet_needs_so_many_workers, 0, COUNT_OF(CASES));
}
