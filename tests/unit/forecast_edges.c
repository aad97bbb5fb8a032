/* A case on each side of the forecast's thresholds, so that none can be doubled or halved unseen.
 */
#include "unit.h"

#include "analysis/forecast/rates.h"
#include "analysis/forecast/remedy.h"
#include "fleet.h"
#include "model/column.h"

#define ONE_WORKER(slot_count)                                                                     \
    .actors = {{"a"}}, .workers = {{1, .up = 9000, .slots = (slot_count)}}
#define OF(member) FIELD_ID(CapacityRow, member)

#define STREAM_AND(...)                                                                            \
    {                                                                                              \
        .actors = {{"a"}}, .jobs = { {PENDING, 1500, 0.1, .every = 0.2}, __VA_ARGS__ }             \
    }
#define EVERY(seconds)                                                                             \
    {                                                                                              \
        ONE_WORKER(8), .jobs = { {SUCCEEDED, 3600 / (seconds), 1, .every = (seconds), .run = 1} }  \
    }
#define QUICK_LATELY(count)                                                                        \
    {                                                                                              \
        ONE_WORKER(8), .jobs = {                                                                   \
            {SUCCEEDED, 97, 900, .run = 100},                                                      \
            {SUCCEEDED, (count), 9, .every = 50, .run = 1}                                         \
        }                                                                                          \
    }
/* Three jobs a second finished, until 50 s ago. */
#define SLOWED_TO(per_s)                                                                           \
    {                                                                                              \
        ONE_WORKER(3), .jobs = {                                                                   \
            {SUCCEEDED, (int)(50 * (per_s)), 0.01, .every = 1 / (per_s), .wait = 400,              \
             .run = 3 / (per_s)},                                                                  \
            {SUCCEEDED, 750, 50.01, .every = 1 / 3.0, .wait = 400, .run = 1},                      \
            {PENDING, 900, 500}                                                                    \
        }                                                                                          \
    }
#define SHORT_JOBS(per_s)                                                                          \
    {                                                                                              \
        ONE_WORKER(4), .jobs = {                                                                   \
            {SUCCEEDED, 60 * (per_s), .every = 1.0 / (per_s), .wait = 400, .run = 0.05},           \
            {PENDING, 1000, 60}                                                                    \
        }                                                                                          \
    }

static const struct {
    FieldId field;
    double low;
    double high;
    Fleet fleet;
} NUMBERS[] = {
    /* Beside 25 jobs in each step, 20 more are chance and 30 more a bulk. */
    {OF(arrivals_per_s), 5.05, 5.08, STREAM_AND({PENDING, 20, 102})},
    {OF(arrivals_per_s), 4.99, 5.01, STREAM_AND({PENDING, 30, 102})},
    /* What takes 15 s to enqueue is a bulk, and what takes 25 s a new level. */
    {OF(arrivals_per_s), 4.99, 5.01, STREAM_AND({PENDING, 300, 0.01, .every = 0.05})},
    {OF(arrivals_per_s), 24, 26, STREAM_AND({PENDING, 500, 0.01, .every = 0.05})},
    /* Under ten arrivals are too few for a rate. */
    {OF(basis_s), 3000, 3600, EVERY(40)},
    {OF(basis_s), 300, 300, EVERY(25)},
    /* Under four departures are too few for a run time. */
    {OF(run_time_s), 90, 100, QUICK_LATELY(3)},
    {OF(run_time_s), 1, 1, QUICK_LATELY(5)},
    {OF(run_time_s), 0.001, 0.001, {ONE_WORKER(8), .jobs = {{SUCCEEDED, 20, .every = 1}}}},
    /* A regular pace that drops by a fifth has changed, and one that drops by an eighth has not. */
    {OF(basis_s), 45, 55, SLOWED_TO(2.4)},
    {OF(basis_s), 290, 300, SLOWED_TO(2.6)},
    /* The gaps between short jobs are part of their cost. */
    {OF(clears_in_s), 48, 52, SHORT_JOBS(20)},
    /* An old worker's slot takes 20 jobs a second at most. */
    {OF(headroom),
     15.5,
     16.5,
     {ONE_WORKER(0), .jobs = {{SUCCEEDED, 3000, .every = 0.1, .run = 0.001}}}},
    /* Both clear in 400 s. A measured pace may be off by 3%, and an inferred one by 20%. */
    {OF(clears_in_high_s),
     425,
     445,
     {ONE_WORKER(4), .jobs = {{SUCCEEDED, 600, .every = 0.5, .wait = 400, .run = 2},
                              {RUNNING, 4, .every = 0.5, .wait = 400},
                              {PENDING, 800, 400}}}},
    {OF(clears_in_high_s),
     700,
     800,
     {ONE_WORKER(4), .jobs = {{SUCCEEDED, 50, 900, .run = 20},
                              {RUNNING, 4, 10, .wait = 400},
                              {PENDING, 80, 400}}}},
};

START_TEST(a_fleet_gives_a_number)
{
    Snapshot *snapshot = fleet_snapshot(&NUMBERS[_i].fleet, NULL, NULL);
    const Row *row = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    double number = FIELD_OF(double, column_at(TABLE_CAPACITY, NUMBERS[_i].field), row);
    ck_assert_double_ge(number, NUMBERS[_i].low);
    ck_assert_double_le(number, NUMBERS[_i].high);
    snapshot_release(snapshot);
}
END_TEST

#define LONG_JOBS(running, age)                                                                    \
    {                                                                                              \
        ONE_WORKER(8), .jobs = {                                                                   \
            {SUCCEEDED, 50, 2000, .run = 100},                                                     \
            {RUNNING, (running), (age), .wait = 400},                                              \
            {PENDING, 80, 500}                                                                     \
        }                                                                                          \
    }
#define WAS_AT_CAP(ago)                                                                            \
    {                                                                                              \
        .actors = {{"a", .cap = 4}}, .workers = {{1, .slots = 8}}, .jobs = {                       \
            {SUCCEEDED, 4, (ago), .wait = 60, .run = 1},                                           \
            {PENDING, 80, 90}                                                                      \
        }                                                                                          \
    }

static const struct {
    FieldId field;
    const char *word;
    Fleet fleet;
} WORDS[] = {
    /* A job may wait for a poll and a round trip. */
    {OF(limit), "none", {ONE_WORKER(8), .jobs = {{PENDING, 1, 5}}}},
    {OF(limit), "unknown", {ONE_WORKER(8), .jobs = {{PENDING, 1, 7}}}},
    {OF(limit), "actor_cap", WAS_AT_CAP(12)},
    {OF(limit), "unknown", WAS_AT_CAP(20)},
    /* Workers are full if most slots are in use and they still claim, or if slots refill at once.
     */
    {OF(limit), "workers", LONG_JOBS(7, 50)},
    {OF(limit), "unknown", LONG_JOBS(5, 50)},
    {OF(limit), "unknown", LONG_JOBS(7, 70)},
    {OF(limit), "workers", SHORT_JOBS(20)},
    {OF(limit), "unknown", SHORT_JOBS(8)},
    {OF(outlook), "draining", LONG_JOBS(8, 250)},
    {OF(outlook), "stuck", LONG_JOBS(8, 350)},
};

START_TEST(a_fleet_gives_a_word)
{
    Snapshot *snapshot = fleet_snapshot(&WORDS[_i].fleet, NULL, NULL);
    const Row *row = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    ck_assert_str_eq(FIELD_OF(const char *, column_at(TABLE_CAPACITY, WORDS[_i].field), row),
                     WORDS[_i].word);
    snapshot_release(snapshot);
}
END_TEST

/* Ten workers of one slot run jobs of 10 s. */
#define JOINED(count, ago)                                                                         \
    {                                                                                              \
        .actors = {{"a"}},                                                                         \
        .workers = {{10 - (count), .slots = 1}, {(count), .up = (ago), .slots = 1}}, .jobs = {     \
            {SUCCEEDED, 300, .every = 1, .wait = 400, .run = 10},                                  \
            {RUNNING, 10, .every = 1, .wait = 400},                                                \
            {PENDING, 900, 500}                                                                    \
        }                                                                                          \
    }
/* That many ran at once, and now ten do. */
#define CAP_WAS(before)                                                                            \
    {                                                                                              \
        .actors = {{"a", .cap = 10}}, .workers = {{1, .slots = 16}}, .jobs = {                     \
            {SUCCEEDED, 30 * (before), 1, .every = 10.0 / (before), .wait = 400, .run = 9.9},      \
            {RUNNING, 10, 0.5, .wait = 400},                                                       \
            {PENDING, 900, 500}                                                                    \
        }                                                                                          \
    }

static const struct {
    bool is_supposed;
    Fleet fleet;
} CHANGES[] = {
    {true, JOINED(2, 25)}, {false, JOINED(2, 40)}, {false, JOINED(1, 25)},
    {true, CAP_WAS(7)},    {false, CAP_WAS(8)},
};

START_TEST(a_rate_is_supposed_until_a_change_is_measured)
{
    Snapshot *snapshot = fleet_snapshot(&CHANGES[_i].fleet, NULL, NULL);
    const CapacityRow *row = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    ck_assert_int_eq(row->is_supposed == FLAG_YES, CHANGES[_i].is_supposed);
    snapshot_release(snapshot);
}
END_TEST

START_TEST(a_backlog_goes_back_through_waits_of_over_a_second)
{
    Fleet fleet = {ONE_WORKER(4),
                   .jobs = {{SUCCEEDED, 400, .every = 0.5, .wait = _i ? 1.5 : 0.7, .run = 0.1},
                            {PENDING, 100, 1}}};
    Snapshot *snapshot = fleet_snapshot(&fleet, NULL, NULL);
    const CapacityRow *row = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    ck_assert_double_eq_tol(seconds_between(row->backlog_since, FLEET_NOW), _i ? 200 : 1, 5);
    snapshot_release(snapshot);
}
END_TEST

static size_t steps_since(double before, double after, size_t steps)
{
    Counts counts = counts_of_recent_span();
    for (size_t i = 0; i < counts.steps; i++)
        counts.counts[i] = i < steps ? after : before;
    return steps_at_present_level(&counts, 1);
}

START_TEST(a_level_changes_on_enough_evidence)
{
    ck_assert_uint_eq(steps_since(10, 14, 10), FINE_STEPS);
    ck_assert_uint_eq(steps_since(10, 15, 10), 10);
    ck_assert_uint_eq(steps_since(100, 0, 1), 2);
}
END_TEST

static Outlook outlook_with(double demand, double error)
{
    return constraint_outlook(&(Constraint){.jobs = 1,
                                            .work = 1,
                                            .supply = 100,
                                            .later_supply = 100,
                                            .demand = demand,
                                            .error = error});
}

START_TEST(an_outlook_allows_for_noise)
{
    ck_assert_int_eq(outlook_with(104, 1), OUTLOOK_STEADY);
    ck_assert_int_eq(outlook_with(107, 1), OUTLOOK_GROWING);
    ck_assert_int_eq(outlook_with(100, 25), OUTLOOK_STEADY);
    ck_assert_int_eq(outlook_with(100, 35), OUTLOOK_UNKNOWN);
}
END_TEST

/* Workers of one slot, for jobs of a second. */
static double workers_advised(double arrivals_per_s, double error)
{
    CapacityRow row = {
        .row.queue = "q", .workers = 1, .slots_per_worker = 1, .queue_cap = NAN, .goal_s = 600};
    ActorLoadRow load = {.row.actor = "a",
                         .backlog = 1,
                         .backlog_since = 1,
                         .arrivals_per_s = arrivals_per_s,
                         .arrivals_error = error,
                         .slot_time_s = 1,
                         .cap = NAN,
                         .top_rate = NAN,
                         .first_free_s = NAN};
    Scenario scenario = scenario_of(&row, (ActorLoads){&(ActorLoadRow *){&load}, 1});
    Snapshot *snapshot = fleet_snapshot(&(Fleet){0}, NULL, NULL);
    double workers = advise(&scenario, LIMIT_NONE, NULL, snapshot, &snapshot->arena).remedy.to;
    scenario_free(&scenario);
    snapshot_release(snapshot);
    return workers;
}

START_TEST(a_remedy_has_slack_for_an_uncertain_rate_and_a_largest_size)
{
    ck_assert_double_eq(workers_advised(10.5, 10), 18);
    ck_assert_double_gt(workers_advised(8e5, 0), 8e5);
    ck_assert_double_nan(workers_advised(12e5, 0));
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, a_fleet_gives_a_number, 0, COUNT_OF(NUMBERS));
    tcase_add_loop_test(tests, a_fleet_gives_a_word, 0, COUNT_OF(WORDS));
    tcase_add_loop_test(tests, a_rate_is_supposed_until_a_change_is_measured, 0, COUNT_OF(CHANGES));
    tcase_add_loop_test(tests, a_backlog_goes_back_through_waits_of_over_a_second, 0, 2);
    tcase_add_test(tests, a_level_changes_on_enough_evidence);
    tcase_add_test(tests, an_outlook_allows_for_noise);
    tcase_add_test(tests, a_remedy_has_slack_for_an_uncertain_rate_and_a_largest_size);
}
