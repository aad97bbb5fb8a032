#include "unit.h"

#include <math.h>

#include "fleet.h"
#include "rules/policy.h"

START_TEST(an_objective_is_the_users_only_where_they_gave_a_number)
{
    Policy policy = policy_standard();
    Buffer error = {0};
    ck_assert(
        policy_set_threshold_for(&policy, TABLE_QUEUES, "mail*", "start_within", "5", &error));
    Objective plain = policy_objective(&policy, "hooks");
    ck_assert(!plain.is_set && plain.start_within_s == 60 && plain.share == 0.99);
    Objective mail = policy_objective(&policy, "mail-eu");
    ck_assert(mail.is_set && mail.start_within_s == 5 && mail.share == 0.99);

    ck_assert(policy_set_threshold(&policy, "objective", "99.5%", &error));
    plain = policy_objective(&policy, "hooks");
    ck_assert(plain.is_set && plain.share == 0.995);
    policy_free(&policy);
}

START_TEST(an_objective_that_cannot_be_meant_is_refused)
{
    static const char *const wrong[] = {"100", "0.99", "-5", "%", "", "nan", "99,5"};
    Policy policy = policy_standard();
    Buffer error = {0};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_msg(!policy_set_threshold(&policy, "objective", wrong[i], &error), "%s",
                      wrong[i]);
    ck_assert(!policy_set_threshold_for(&policy, TABLE_ACTORS, "a", "objective", "99", &error));
    buffer_free(&error);
    policy_free(&policy);
}

typedef struct {
    Severity severity;
    double objective;
    int late_before; /* half an hour ago, beside 1,000 jobs in time */
    int late_lately; /* two minutes ago */
    int in_time_lately;
} BurnCase;

static const BurnCase BURNS[] = {
    {SEVERITY_CRITICAL, 99, 200, 20, 80}, {SEVERITY_NONE, NAN, 200, 20, 80},
    {SEVERITY_WARNING, 99, 200, 10, 90},  {SEVERITY_NONE, 99, 200, 5, 95},
    {SEVERITY_WARNING, 99, 60, 20, 80},   {SEVERITY_NONE, 99, 40, 20, 80},
    {SEVERITY_WARNING, 99, 200, 1, 1},    {SEVERITY_CRITICAL, 99.99, 5, 5, 80},
    {SEVERITY_NONE, 99.99, 4, 5, 80},     {SEVERITY_CRITICAL, 80, 2000, 90, 10},
};

START_TEST(a_burn_needs_an_objective_both_spans_and_enough_late_jobs)
{
    const BurnCase *burn = &BURNS[_i];
    Policy policy = policy_standard();
    policy.objective_percent = burn->objective;
    Fleet fleet = {.actors = {{"a"}},
                   .workers = {{2, .slots = 8}},
                   .jobs = {{SUCCEEDED, 1000, .age = 1800, .wait = 60, .run = 1},
                            {SUCCEEDED, burn->late_before, .age = 1800, .wait = 61, .run = 1},
                            {SUCCEEDED, burn->late_lately, .age = 120, .wait = 61, .run = 1},
                            {SUCCEEDED, burn->in_time_lately, .age = 120, .run = 1}}};
    Snapshot *snapshot = fleet_snapshot(&fleet, &policy, NULL);
    Severity severity = SEVERITY_NONE;
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS)
        if (strcmp(finding->kind, "budget_burn") == 0)
            severity = finding->row.severity;
    ck_assert_int_eq(severity, burn->severity);
    snapshot_release(snapshot);
}

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, a_burn_needs_an_objective_both_spans_and_enough_late_jobs, 0,
                        COUNT_OF(BURNS));
    tcase_add_test(tests, an_objective_is_the_users_only_where_they_gave_a_number);
    tcase_add_test(tests, an_objective_that_cannot_be_meant_is_refused);
}
