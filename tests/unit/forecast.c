/* Remedies on seeded queues, and the backlog rules at their thresholds. */
#include "unit.h"

#include <math.h>

#include "analysis/forecast/remedy.h"
#include "analysis/what_if.h"
#include "fleet.h"

static unsigned short seed[3];

START_TEST(a_remedy_meets_the_goal_and_one_less_does_not)
{
    seed[0] = seed[1] = seed[2] = (unsigned short)_i;
    double run_s = exp(6 * erand48(seed) - 3);
    bool is_capped = _i % 2;
    CapacityRow row = {.row.queue = "q",
                       .workers = is_capped ? 5000 : 1,
                       .slots_per_worker = 4,
                       .queue_cap = NAN,
                       .goal_s = 600};
    ActorLoadRow load = {.row.actor = "a",
                         .backlog = ceil((3000 + 30000 * erand48(seed)) / run_s),
                         .backlog_since = 1,
                         .arrivals_per_s = 20 * erand48(seed) / run_s,
                         .slot_time_s = run_s,
                         .cap_cycle_s = run_s,
                         .cap = is_capped ? 4 : NAN,
                         .top_rate = NAN,
                         .first_free_s = NAN};
    Scenario scenario = scenario_of(&row, (ActorLoads){&(ActorLoadRow *){&load}, 1});
    Arena arena = {0};
    Snapshot *snapshot = fleet_snapshot(&(Fleet){0}, NULL, NULL);
    Remedy remedy = advise(&scenario, LIMIT_NONE, NULL, snapshot, &arena).remedy;
    snapshot_release(snapshot);
    ck_assert_str_eq(remedy.change, is_capped ? "cap" : "workers");
    double slots = remedy.to * (is_capped ? 1 : 4);
    double needed = (load.arrivals_per_s + (load.backlog - slots + 4) / 600) * run_s;
    ck_assert_double_ge(slots, needed);
    ck_assert_double_lt(slots - (is_capped ? 1 : 4), needed * 1.05);
    ck_assert_double_le(remedy.clears_in_s, 600);
    scenario_free(&scenario);
    arena_free(&arena);
}
END_TEST

START_TEST(a_cap_is_raised_for_what_the_buffers_hold)
{
    CapacityRow row = {
        .row.queue = "q", .workers = 2, .slots_per_worker = 4, .queue_cap = NAN, .goal_s = 600};
    ActorLoadRow load = {.row.actor = "a",
                         .limit = "actor_cap",
                         .backlog = 300,
                         .backlog_since = 1,
                         .arrivals_per_s = 6.3,
                         .slot_time_s = 1,
                         .cap_cycle_s = 1,
                         .cap = 2,
                         .top_rate = NAN,
                         .first_free_s = NAN};
    Scenario scenario = scenario_of(&row, (ActorLoads){&(ActorLoadRow *){&load}, 1});
    Arena arena = {0};
    Snapshot *snapshot = fleet_snapshot(&(Fleet){0}, NULL, NULL);
    ck_assert_double_eq(advise(&scenario, LIMIT_NONE, NULL, snapshot, &arena).remedy.to, 7);
    row.prefetches = row.slots_are_assumed = FLAG_YES;
    /* Of the five places above one worker's slots, three are in use. */
    Advice made = advise(&scenario, LIMIT_NONE, NULL, snapshot, &arena);
    ck_assert_double_eq(made.remedy.to, 9);
    ck_assert_ptr_nonnull(strstr(made.advice, "more workers will not help if each has 4 slots"));
    snapshot_release(snapshot);
    scenario_free(&scenario);
    arena_free(&arena);
}
END_TEST

static const struct {
    const char *text;
    const char *subject; /* NULL if it is refused */
} WHAT_IFS[] = {
    {"workers:q=3", "q"},
    {"cap:a:b=c=0", "a:b=c"},
    {"queue-cap:q=1000000", "q"},
    {"workers:q=+2"},
    {"workers:q=-1"},
    {"workers:q=1.5"},
    {"workers:q=1000001"},
    {"workers:=3"},
    {"workers:q="},
    {"slots:q=3"},
    {"cap=3:a"},
    {""},
};

START_TEST(a_what_if_is_parsed_or_refused)
{
    Arena arena = {0};
    Buffer error = {0};
    WhatIf what_if = {0};
    ck_assert_int_eq(what_if_parse(WHAT_IFS[_i].text, &what_if, &arena, &error), error.size == 0);
    ck_assert_pstr_eq(what_if.subject, WHAT_IFS[_i].subject);
    buffer_free(&error);
    arena_free(&arena);
}
END_TEST

/* Four slots that pass two jobs a second, all of one bulk of that age. */
#define BULK(due, old, limit, slots_each)                                                          \
    {                                                                                              \
        .actors = {{"a", .cap = (limit)}}, .workers = {{2, .slots = (slots_each)}}, .jobs = {      \
            {SUCCEEDED, 110, .every = 0.5, .wait = 400, .run = 2},                                 \
            {RUNNING, 4, .every = 0.5, .wait = 400},                                               \
            {PENDING, (due), (old)}                                                                \
        }                                                                                          \
    }
#define IDLE(due, old)                                                                             \
    {                                                                                              \
        .actors = {{"a"}}, .workers = {{2}}, .jobs = {                                             \
            {SUCCEEDED, 100, .age = 900, .wait = 500, .run = 1},                                   \
            {PENDING, (due), (old)}                                                                \
        }                                                                                          \
    }
#define SLOWED(usual)                                                                              \
    {                                                                                              \
        .actors = {{"a"}}, .workers = {{2, .up = 4000, .slots = 2}}, .jobs = {                     \
            {SUCCEEDED, 100, .age = 3000, .run = (usual)},                                         \
            {SUCCEEDED, 200, .every = 1.5, .wait = 500, .run = 6},                                 \
            {RUNNING, 4, .every = 1.5, .wait = 500},                                               \
            {PENDING, 600, 500}                                                                    \
        }                                                                                          \
    }
#define HOGGED(long_jobs)                                                                          \
    {                                                                                              \
        .actors = {{"a"}, {"b"}, {"c"}}, .workers = {{1, .up = 9000, .slots = 8}}, .jobs = {       \
            {SUCCEEDED, 3, .age = 900, .run = 3000},                                               \
            {SUCCEEDED, 3, .age = 900, .run = 3000, .actor = "c"},                                 \
            {SUCCEEDED, 99, .age = 900, .run = 1, .actor = "b"},                                   \
            {RUNNING, (long_jobs), 800},                                                           \
            {RUNNING, 8 - (long_jobs), 800, .actor = "c"},                                         \
            {PENDING, 30, 700, .actor = "b"}                                                       \
        }                                                                                          \
    }
#define WAVE(armed, ahead)                                                                         \
    {                                                                                              \
        .actors = {{"a"}}, .workers = {{1, .slots = 4}}, .jobs = {                                 \
            {SUCCEEDED, 20, .age = 100, .run = 4},                                                 \
            {ARMED, (armed), -(ahead)}                                                             \
        }                                                                                          \
    }

static const struct {
    const char *findings;
    Fleet fleet;
} CASES[] = {
    {"", BULK(1300, 59, 0, 2)},
    {"slow_drain:q:warning", BULK(1300, 61, 0, 2)},
    {"slow_drain:q:info", BULK(1100, 61, 0, 2)},
    {"saturated_actor:a:info starved:q:info<saturated_actor slow_drain:q:info<saturated_actor",
     BULK(1100, 400, 4, 8)},
    {"saturated_actor:a:warning starved:q:warning<saturated_actor "
     "slow_drain:q:warning<saturated_actor",
     BULK(1300, 400, 4, 8)},
    {"", IDLE(2, 59)},
    {"not_claiming:q:warning", IDLE(2, 61)},
    {"not_claiming:q:critical", IDLE(2, 601)},
    {"", IDLE(1, 1990)},
    {"strand:q:warning", IDLE(1, 2010)},
    {"slowdown:a:warning slow_drain:q:warning<slowdown", SLOWED(1.9)},
    {"slow_drain:q:warning", SLOWED(2.1)},
    {"hog:a:warning slow_drain:q:warning<hog", HOGGED(6)},
    {"slow_drain:q:warning", HOGGED(5)},
    {"",
     {.actors = {{"a"}},
      .workers = {{1, .slots = 4}},
      .jobs = {{SUCCEEDED, 5, .age = 600, .run = 7200}, {ARMED, 1, -300}}}},
    {"", WAVE(590, 300)},
    {"overload_ahead:q:warning", WAVE(610, 599)},
    {"overload_ahead:q:info", WAVE(610, 601)},
};

START_TEST(a_backlog_gets_its_findings)
{
    Snapshot *snapshot = fleet_snapshot(&CASES[_i].fleet, NULL, NULL);
    ck_assert_str_eq(findings_of(snapshot), CASES[_i].findings);
    snapshot_release(snapshot);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, a_cap_is_raised_for_what_the_buffers_hold);
    tcase_add_loop_test(tests, a_remedy_meets_the_goal_and_one_less_does_not, 0, 100);
    tcase_add_loop_test(tests, a_what_if_is_parsed_or_refused, 0, COUNT_OF(WHAT_IFS));
    tcase_add_loop_test(tests, a_backlog_gets_its_findings, 0, COUNT_OF(CASES));
}
