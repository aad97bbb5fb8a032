#include "unit.h"

#include <math.h>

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

UNIT_TESTS(tests)
{
    tcase_add_test(tests, an_objective_is_the_users_only_where_they_gave_a_number);
    tcase_add_test(tests, an_objective_that_cannot_be_meant_is_refused);
}
