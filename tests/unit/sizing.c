/* The sizing against a plain replay that is written apart from it, and at its edges. */
#include "unit.h"

#include <math.h>

#include "analysis/sizing/sizing.h"
#include "base/format.h"
#include "fleet.h"
#include "history/read_plan.h"
#include "rules/policy.h"

enum { SLOTS = 2, MOST_SLOTS = 400 };

typedef ARRAY(Finish) Finishes;

static double random_share(void)
{
    return ((double)random_below(1 << 30) + 0.5) / (1 << 30);
}

/* A stream whose rate follows the hour, with a batch now and then and a long tail of run times. */
static Finishes random_day(double mean_gap_s, double mean_run_s)
{
    Finishes jobs = {0};
    for (double at_s = 60; at_s < 80000;) {
        Instant due_at = FLEET_NOW - DAY + (int64_t)(at_s * SECOND);
        /* The jobs of a batch start in their order, a microsecond apart. */
        Instant started_at = due_at;
        for (size_t size = random_below(300) ? 1 : random_below(40); size > 0; size--) {
            double run_s = fmin(mean_run_s * pow(-log(random_share()), 1.5), 3000);
            ARRAY_PUSH(jobs, (Finish){.at = started_at + (int64_t)(run_s * SECOND),
                                      .scheduled_at = due_at,
                                      .started_at = started_at,
                                      .started = true});
            started_at++;
        }
        at_s -= log(random_share()) * mean_gap_s / (1.1 + sin(at_s / 13751));
    }
    return jobs;
}

static int plain_replay(const Finishes *jobs)
{
    for (int workers = 1;; workers++) {
        Instant free_at[MOST_SLOTS] = {0};
        size_t late = 0;
        EACH (const Finish, job, *jobs) {
            Instant *slot = free_at;
            for (int i = 0; i < workers * SLOTS; i++)
                slot = free_at[i] < *slot ? &free_at[i] : slot;
            late += *slot - job->scheduled_at > MINUTE;
            *slot = MAX(*slot, job->scheduled_at) + job->at - job->started_at;
        }
        if (late * 100 <= jobs->count)
            return workers;
    }
}

static History history_of(const Finishes *jobs, size_t exact_limit, int neighbours)
{
    History history = history_new(exact_limit);
    history_advance(&history, FLEET_NOW, &(Needs){.widest = WINDOW_24H});
    Slice slice;
    while (read_plan_next_read(&history, STREAM_JOBS, &slice)) {
        Bucket *buckets = history_blanks(&history, &slice);
        for (Bucket *bucket = buckets; bucket < buckets + slice.count; bucket++) {
            Draft draft = {.base = bucket->from};
            EACH (const Finish, job, *jobs)
                if (job->at >= bucket->from && job->at < bucket->to)
                    draft_add_job(&draft, job);
            draft_close_series(&draft, &(Series){.queue = "q", .actor = "a", .error_class = ""});
            for (int neighbour = 0; neighbour < neighbours; neighbour++) {
                for (int i = 0; i < 3000 / neighbours; i++)
                    draft_add_job(&draft,
                                  &(Finish){.at = bucket->from, .outcome = OUTCOME_CANCELLED});
                draft_close_series(&draft, &(Series){.queue = "r",
                                                     .actor = label_printf("b%d", neighbour).text,
                                                     .error_class = "",
                                                     .is_flow_root = true});
            }
            bucket->summary = draft_finish(&draft);
        }
        history_store(&history, &slice, buckets);
    }
    return history;
}

/* Beside this many other actors, a bucket has no room to keep the jobs singly. */
enum { CROWD = 50 };

static double enough_for(const Finishes *jobs, size_t exact_limit, int neighbours)
{
    Snapshot *snapshot =
        fleet_snapshot(&(Fleet){.actors = {{"a"}}, .workers = {{3, .slots = SLOTS}}}, NULL, NULL);
    History history = history_of(jobs, exact_limit, neighbours);
    Policy policy = policy_standard();
    Demand *demand = size_span(&(DemandInput){.history = &history,
                                              .snapshot = snapshot,
                                              .policy = &policy,
                                              .from = FLEET_NOW - DAY,
                                              .to = INSTANT_FUTURE});
    double enough = demand_queue(demand, "q")->workers_enough;
    demand_release(demand);
    history_forget(&history);
    snapshot_release(snapshot);
    return enough;
}

START_TEST(the_size_is_that_of_a_plain_replay_and_from_digests_at_most_one_more)
{
    for (int i = 0; i < 12; i++) {
        Finishes jobs = random_day(8 + 6 * (i % 3), 5 << i % 4);
        int wanted = plain_replay(&jobs);
        ck_assert_double_eq(enough_for(&jobs, ALL_SAMPLES_EXACT, 1), wanted);
        if (i % 3 > 0)
            ck_assert_double_eq(enough_for(&jobs, LIVE_EXACT_SAMPLES, 1), wanted);
        double live = enough_for(&jobs, LIVE_EXACT_SAMPLES, CROWD);
        ck_assert_msg(live >= wanted && live <= wanted + 1, "day %d: %g, not %d", i, live, wanted);
        ARRAY_FREE(jobs);
    }
}

/* Two long jobs fill a worker, which makes the quick ones late only if they come after. */
START_TEST(a_batch_is_replayed_in_the_order_in_which_it_started)
{
    Finishes jobs = {0};
    for (int i = 0; i < 12; i++) {
        bool is_long = _i == 0 ? i < 2 : i >= 10;
        Instant due_at = FLEET_NOW - HOUR;
        ARRAY_PUSH(jobs, (Finish){.at = due_at + (is_long ? 1000 : 1) * SECOND,
                                  .scheduled_at = due_at,
                                  .started_at = due_at + i,
                                  .started = true});
    }
    ck_assert_double_eq(enough_for(&jobs, ALL_SAMPLES_EXACT, 1), _i == 0 ? 2 : 1);
    ARRAY_FREE(jobs);
}
END_TEST

START_TEST(too_many_jobs_are_sized_by_their_busiest_stretch)
{
    Finishes jobs = random_day(1.5, 4);
    ck_assert_uint_gt(jobs.count, 60000);
    int wanted = plain_replay(&jobs);
    double live = enough_for(&jobs, LIVE_EXACT_SAMPLES, CROWD);
    ck_assert_msg(live >= wanted && live <= wanted + 1, "%g, not %d", live, wanted);
    ARRAY_FREE(jobs);
}

static SizingRow sizing_of(const Fleet *fleet, const char *queue)
{
    Snapshot *snapshot = fleet_snapshot(fleet, NULL, NULL);
    SizingRow row = *(const SizingRow *)snapshot_find(snapshot, TABLE_SIZING, queue);
    snapshot_release(snapshot);
    return row;
}

/* Each slot starts only one of these in time. */
#define BATCH(size, ...)                                                                           \
    {                                                                                              \
        SUCCEEDED, size, .age = 600, .run = 100, __VA_ARGS__                                       \
    }

START_TEST(shared_workers_must_be_enough_for_each_of_their_queues)
{
    Fleet fleet = {.actors = {{"a"}, {"b", "r"}},
                   .workers = {{9, "q+r", .slots = 2}},
                   .jobs = {BATCH(6, .actor = "a"), BATCH(4, .actor = "b", .queue = "r")}};
    ck_assert_double_eq(sizing_of(&fleet, "q").workers_enough, 5);
    ck_assert_double_eq(sizing_of(&fleet, "r").workers_enough, 5);
    fleet.workers[0] = (FleetWorkers){9, "q", .slots = 2};
    fleet.workers[1] = (FleetWorkers){9, "r", .slots = 2};
    ck_assert_double_eq(sizing_of(&fleet, "q").workers_enough, 3);
    ck_assert_double_eq(sizing_of(&fleet, "r").workers_enough, 2);
}

START_TEST(no_number_of_workers_lifts_a_cap)
{
    Fleet fleet = {.actors = {{"a", .cap = 6}}, .workers = {{9, .slots = 2}}, .jobs = {BATCH(6)}};
    ck_assert_double_eq(sizing_of(&fleet, "q").workers_enough, 3);
    fleet.actors[0].cap = 3;
    SizingRow row = sizing_of(&fleet, "q");
    ck_assert(isnan(row.workers_enough) && row.attainment == 0.5);
    ck_assert_str_eq(row.no_size_reason, "capped");
}

START_TEST(jobs_that_still_wait_are_replayed_if_a_run_time_is_known)
{
    Fleet fleet = {.actors = {{"a"}}, .workers = {{1, .slots = 2}}, .jobs = {{PENDING, 20, 30}}};
    ck_assert_str_eq(sizing_of(&fleet, "q").no_size_reason, "no run times");
    fleet.jobs[1] = (FleetJobs)BATCH(1);
    ck_assert_double_eq(sizing_of(&fleet, "q").workers_enough, 10);
}

UNIT_TESTS(tests)
{
    tcase_add_test(slow_tests(),
                   the_size_is_that_of_a_plain_replay_and_from_digests_at_most_one_more);
    tcase_add_test(slow_tests(), too_many_jobs_are_sized_by_their_busiest_stretch);
    tcase_add_loop_test(tests, a_batch_is_replayed_in_the_order_in_which_it_started, 0, 2);
    tcase_add_test(tests, shared_workers_must_be_enough_for_each_of_their_queues);
    tcase_add_test(tests, no_number_of_workers_lifts_a_cap);
    tcase_add_test(tests, jobs_that_still_wait_are_replayed_if_a_run_time_is_known);
}
