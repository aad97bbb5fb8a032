/* Each rule on both sides of each threshold, and what folds under what. */
#include "unit.h"

#include "fleet.h"
#include "rules/policy.h"

typedef struct {
    const char *findings;
    Fleet fleet;
} Case;

/* A cap of 5, two workers, and enough work that they are neither idle nor in surplus. */
#define STAFFED .actors = {{"a", .cap = 5}}, .workers = {{2}}
#define TRAFFIC                                                                                    \
    {                                                                                              \
        SUCCEEDED, 100, .age = 600, .wait = 500, .run = 1                                          \
    }
#define SERVED(...)                                                                                \
    {                                                                                              \
        STAFFED, .jobs = { TRAFFIC, __VA_ARGS__ }                                                  \
    }
#define SCHEDULED(...)                                                                             \
    {                                                                                              \
        STAFFED, .jobs = {TRAFFIC}, .schedules = { {"s", __VA_ARGS__} }                            \
    }
#define FIRED(...)                                                                                 \
    {                                                                                              \
        STAFFED, .schedules = {{"s"}}, .jobs = { TRAFFIC, __VA_ARGS__ }                            \
    }
#define OPEN_FIRES(n, seconds)                                                                     \
    {                                                                                              \
        RUNNING, n, .wait = (seconds), .schedule = "s"                                             \
    }
#define WORKER_UP(seconds, n)                                                                      \
    {                                                                                              \
        .actors = {{"a"}}, .workers = {{1, .up = (seconds)}}, .jobs = {                            \
            {SUCCEEDED, n, 600, .run = 1}                                                          \
        }                                                                                          \
    }

#define LIMITED(n, ...)                                                                            \
    {                                                                                              \
        .actors = {{"a", .max_pending = 100}}, .workers = {{2}}, .jobs = {                         \
            TRAFFIC,                                                                               \
            {ARMED, n, -9000},                                                                     \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
/* More workers on the same host, of which the first holds a job. */
#define BESIDE(...)                                                                                \
    {                                                                                              \
        .actors = {{"a"}}, .workers = {{2}, __VA_ARGS__}, .jobs = {                                \
            TRAFFIC,                                                                               \
            {RUNNING, .age = 40, .worker = 3}                                                      \
        }                                                                                          \
    }

/* Two actors failed 9 s ago with one error, and a third as the arguments say. */
#define STORM(name, ...)                                                                           \
    {SUCCEEDED, 10, .actor = (name), __VA_ARGS__},                                                 \
    {                                                                                              \
        FAILED, 10, .actor = (name), __VA_ARGS__                                                   \
    }
#define THREE_STORMS(...)                                                                          \
    {                                                                                              \
        .actors = {{"a"}, {"b"}, {"c"}}, .workers = {{2}}, .jobs = {                               \
            TRAFFIC,                                                                               \
            STORM("a", .age = 9),                                                                  \
            STORM("b", .age = 9),                                                                  \
            STORM("c", __VA_ARGS__)                                                                \
        }                                                                                          \
    }

static const Case CASES[] = {
    {"", SERVED()},
    {"no_leader:fleet:critical", {STAFFED, .jobs = {TRAFFIC}, .no_leader = true}},
    {"", {STAFFED, .jobs = {TRAFFIC}, .leader_silent = 60}},
    {"no_leader:fleet:critical", {STAFFED, .jobs = {TRAFFIC}, .leader_silent = 61}},

    {"", SERVED({PENDING, .age = -1, .queue = "r"})},
    {"unserved:r:warning", SERVED({PENDING, .age = 60, .queue = "r"})},
    {"unserved:r:critical", SERVED({PENDING, .age = 61, .queue = "r"})},
    {"", SERVED({PENDING, .age = 9, .queue = "r", .routed = true})},

    {"", SERVED({RUNNING, .actor = "b"})},
    {"unconfigured_actor:b:critical", SERVED({ARMED, .age = -600, .actor = "b"})},
    {"",
     {.actors = {{"a", .cap = PAUSED}}, .workers = {{2}}, .jobs = {TRAFFIC, {PENDING, .age = -1}}}},
    {"paused_actor:a:info",
     {.actors = {{"a", .cap = PAUSED}}, .workers = {{2}}, .jobs = {TRAFFIC, {PENDING, 900, 9000}}}},

    {"failure_rise:a:warning", SERVED({SUCCEEDED, 9, 9}, {FAILED, 10, 9})},
    {"", SERVED({SUCCEEDED, 17, 9}, {FAILED, 4, 9})},
    {"failure_storm:a:warning", SERVED({SUCCEEDED, 16, 9}, {FAILED, 4, 9})},
    {"failure_storm:a:warning", SERVED({SUCCEEDED, 11, 300}, {FAILED, 10, 300})},
    {"failure_storm:a:critical", SERVED({SUCCEEDED, 10, 9}, {FAILED, 10, 9})},
    {"", SERVED({SUCCEEDED, 10, 301}, {FAILED, 10, 301})},

    {"failure_storm:a:critical failure_storm:b:critical<failure_storm "
     "failure_storm:c:critical<failure_storm",
     THREE_STORMS(.age = 189)},
    {"failure_storm:a:critical failure_storm:b:critical failure_storm:c:critical",
     THREE_STORMS(.age = 190)},
    {"failure_storm:a:critical failure_storm:b:critical failure_storm:c:critical",
     THREE_STORMS(.age = 9, .error = "OtherError")},

    {"", SERVED({RUNNING, .age = 9, .lease_expired = 60})},
    {"expired_lease:a:warning", SERVED({RUNNING, .age = 9, .lease_expired = 61})},
    {"", SERVED({RUNNING, .age = 9, .lease_expired = 61, .cancelling = true})},
    {"", SERVED({ARMED, .age = 60})},
    {"promotion_stalled:q:warning", SERVED({ARMED, .age = 61})},

    {"", {.actors = {{"a"}}}},
    {"unserved:q:warning", {.actors = {{"a"}}, .jobs = {{PENDING, .age = 9}}}},
    {"fleet_down:fleet:warning", {.actors = {{"a"}}, .jobs = {{SUCCEEDED, .age = 29}}}},
    {"fleet_down:fleet:critical", {.actors = {{"a"}}, .jobs = {{SUCCEEDED, .age = 30}}}},
    {"", {.actors = {{"a"}}, .jobs = {{SUCCEEDED, .age = 3601}}}},
    {"no_leader:fleet:info",
     {.actors = {{"a"}}, .workers = {{1, .up = 89}}, .jobs = {TRAFFIC}, .no_leader = true}},
    {"no_leader:fleet:critical",
     {.actors = {{"a"}},
      .workers = {{1, .up = 89}},
      .jobs = {TRAFFIC, {ARMED, .age = 31}},
      .no_leader = true}},

    {"", BESIDE({1, .silent = 29})},
    {"worker_lost:q-host:103:warning", BESIDE({1, .silent = 30})},
    {"", BESIDE({1, .up = 50, .silent = 16}, {1, .up = 90, .silent = 60})},
    {"worker_restarts:q-host:warning",
     BESIDE({1, .up = 50, .silent = 16}, {1, .up = 90, .silent = 60}, {1, .silent = 95})},

    {"", SERVED({SUCCEEDED, 20, 9, .worker = 1}, {FAILED, 4, 9, .worker = 2},
                {SUCCEEDED, 20, 9, .worker = 1})},
    {"bad_worker:q-host:102:warning",
     SERVED({SUCCEEDED, 40, 8, .worker = 1}, {FAILED, 5, 9, .worker = 2})},
    {"", SERVED({SUCCEEDED, 400, 8, .worker = 1}, {FAILED, 40, 9, .worker = 2},
                {SUCCEEDED, 60, 9, .worker = 2})},
    {"bad_worker:q-host:102:warning",
     SERVED({SUCCEEDED, 400, 8, .worker = 1}, {FAILED, 41, 9, .worker = 2},
            {SUCCEEDED, 59, 9, .worker = 2})},

    {"", SERVED({RUNNING, .age = 60})},
    {"hung_job:a:warning", SERVED({RUNNING, .age = 61})},
    {"", {STAFFED, .jobs = {{SUCCEEDED, 30, 600, .run = 100}, {RUNNING, .age = 300}}}},
    {"hung_job:a:warning",
     {STAFFED, .jobs = {{SUCCEEDED, 30, 600, .run = 100}, {RUNNING, .age = 301}}}},
    {"", SERVED({RUNNING, .age = 900, .cancelling = true, .cancelled = 80})},
    {"stuck_cancel:a:warning", SERVED({RUNNING, .age = 900, .cancelling = true, .cancelled = 81})},

    {"", SERVED({FAILED, 2, 40})},
    {"", SERVED({FAILED, 3, 29})},
    {"failing_actor:a:warning", SERVED({FAILED, 3, 30})},
    {"failing_actor:a:info", SERVED({FAILED, 3, 40}, {SUCCEEDED, .age = 1})},

    {"", LIMITED(79)},
    {"backlog_full:a:warning", LIMITED(80)},
    {"backlog_full:a:warning", LIMITED(99)},
    {"backlog_full:a:critical", LIMITED(100)},
    {"backlog_full:a:warning", LIMITED(93, {PENDING, .age = 1})},
    {"backlog_full:a:critical", LIMITED(94, {PENDING, .age = 1})},

    {"", SCHEDULED(.late = 120)},
    {"cron_failing:s:warning", SCHEDULED(.late = 121)},
    {"cron_failing:s:warning", SCHEDULED(.failures = 1)},
    {"cron_failing:s:warning", SCHEDULED(.disabled_by = "auto")},
    {"", SCHEDULED(.disabled_by = "operator", .late = 9000, .failures = 2)},
    {"", FIRED(OPEN_FIRES(1, 60), OPEN_FIRES(1, 7201))},
    {"runaway_cron:s:warning", FIRED(OPEN_FIRES(1, 60), OPEN_FIRES(1, 7200))},
    {"", FIRED({SUCCEEDED, 2, 4000, .schedule = "s"}, OPEN_FIRES(2, 60))},
    {"cron_lag:s:warning", FIRED({SUCCEEDED, 2, 4000, .schedule = "s"}, OPEN_FIRES(3, 60))},

    {"", WORKER_UP(3600, 36)},
    {"", WORKER_UP(3599, 35)},
    {"idle_worker:q-host:101:info", WORKER_UP(3600, 35)},
    {"overprovisioned:q:info idle_worker:q-host:101:info<overprovisioned",
     {.workers = {{1, .up = 3600}}}},

    {"no_leader:fleet:critical cron_failing:sick:warning expired_lease:a:warning<no_leader "
     "promotion_stalled:q:warning<no_leader cron_failing:late:warning<no_leader",
     {STAFFED, .no_leader = true, .schedules = {{"late", .late = 200}, {"sick", .failures = 1}},
      .jobs = {TRAFFIC, {ARMED, .age = 99}, {RUNNING, .age = 9, .lease_expired = 99}}}},
};

START_TEST(a_fleet_gets_its_findings)
{
    Snapshot *snapshot = fleet_snapshot(&CASES[_i].fleet, NULL, NULL);
    ck_assert_int_eq(snapshot_missing(snapshot), 0);
    ck_assert_str_eq(findings_of(snapshot), CASES[_i].findings);
    snapshot_release(snapshot);
}
END_TEST

static const struct {
    const char *muted_kind;
    Case gives;
} MUTES[] = {
    {"no_leader",
     {"promotion_stalled:q:warning no_leader:fleet:critical",
      {STAFFED, .no_leader = true, .jobs = {TRAFFIC, {ARMED, .age = 99}}}}},
    {"slow_drain",
     {"strand:q:warning slow_drain:q:warning",
      {.actors = {{"a"}},
       .workers = {{2, .slots = 2}},
       .jobs = {{SUCCEEDED, 1200, .every = 0.5, .run = 2},
                {RUNNING, 4, .every = 0.5},
                {PENDING, 900, 2001}}}}},
};

START_TEST(a_muted_finding_neither_swallows_nor_suppresses_another)
{
    Policy policy = policy_standard();
    ck_assert(policy_add_mutes(&policy, MUTES[_i].muted_kind, "*", &(Buffer){0}));
    Snapshot *snapshot = fleet_snapshot(&MUTES[_i].gives.fleet, &policy, NULL);
    ck_assert_str_eq(findings_of(snapshot), MUTES[_i].gives.findings);
    snapshot_release(snapshot);
    policy_free(&policy);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, a_fleet_gets_its_findings, 0, COUNT_OF(CASES));
    tcase_add_loop_test(tests, a_muted_finding_neither_swallows_nor_suppresses_another, 0,
                        COUNT_OF(MUTES));
}
