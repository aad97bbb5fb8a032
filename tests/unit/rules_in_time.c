/* What a watcher makes of one snapshot after another, and thresholds by pattern. */
#include "unit.h"

#include "base/text.h"
#include "fleet.h"
#include "rules/policy.h"

static const Fleet CALM = {
    .actors = {{"a", .max_pending = 100}, {"b", "r", .max_pending = 100}},
    .workers = {{2, "q+r"}},
    .jobs = {{SUCCEEDED, 100, .age = 600, .run = 1},
             {SUCCEEDED, 100, .age = 600, .run = 1, .actor = "b", .queue = "r"}}};

/* The age of backlog_full with so many jobs armed, or -1 if there is no such finding. */
static double age_with(EventLog *event_log, double later, int armed)
{
    Fleet fleet = CALM;
    fleet.later = later;
    fleet.jobs[2] = (FleetJobs){ARMED, armed, .age = -9000};
    Snapshot *snapshot = fleet_snapshot(&fleet, NULL, event_log);
    const FindingRow *finding =
        snapshot_find(snapshot, TABLE_FINDINGS, "backlog_full" KEY_SEPARATOR "a");
    double age_s = finding ? finding->held_s : -1;
    snapshot_release(snapshot);
    return age_s;
}

static int events_about_it(const EventLog *event_log)
{
    int count = 0;
    for (size_t i = 0; i < event_log->count; i++)
        count += text_contains_ignoring_case(event_log->events[i].text, "backlog_full");
    return count;
}

START_TEST(a_value_that_hovers_is_one_finding_with_one_age)
{
    EventLog event_log = {0};
    ck_assert_double_eq(age_with(&event_log, 0, 80), 0);
    for (int second = 2; second < 200; second += 2)
        ck_assert_double_eq(age_with(&event_log, second, 70 + (int)random_below(20)), second);
    ck_assert_int_eq(events_about_it(&event_log), 1);
    ck_assert_double_eq(age_with(&event_log, 200, 63), -1);
    event_log_free(&event_log);
}
END_TEST

START_TEST(a_finding_that_comes_and_goes_is_held_and_then_cleared)
{
    EventLog event_log = {0};
    age_with(&event_log, 0, 90);
    ck_assert_double_eq(age_with(&event_log, 5, 1), -1);
    for (int second = 10; second <= 100; second += 5)
        ck_assert_double_eq(age_with(&event_log, second, second % 10 ? 1 : 90), second);
    ck_assert_int_eq(events_about_it(&event_log), 3);
    ck_assert_double_eq(age_with(&event_log, 129, 1), 129);
    ck_assert_double_eq(age_with(&event_log, 130, 1), -1);
    age_with(&event_log, 300, 1);
    ck_assert_double_eq(age_with(&event_log, 305, 90), 0);
    event_log_free(&event_log);
}
END_TEST

START_TEST(an_actors_pattern_beats_a_queues_and_that_the_plain_value)
{
    Fleet fleet = CALM;
    fleet.jobs[2] = (FleetJobs){ARMED, 50, .age = -9000};
    fleet.jobs[3] = (FleetJobs){ARMED, 50, .age = -9000, .actor = "b", .queue = "r"};
    const struct {
        TableId subjects;
        const char *pattern;
        const char *value;
        const char *findings;
    } steps[] = {
        {TABLE_ACTORS, "b", "0.5", "backlog_full:b:warning"},
        {TABLE_QUEUES, "*", "0.9", "backlog_full:b:warning"},
        {TABLE_QUEUES, "[pq]", "0.4", "backlog_full:a:warning backlog_full:b:warning"},
        {TABLE_ACTORS, "?", "0.6", ""},
    };
    Policy policy = policy_standard();
    Buffer error = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ck_assert(policy_set_threshold_for(&policy, steps[i].subjects, steps[i].pattern,
                                           "full_share", steps[i].value, &error));
        ck_assert(i == 0 || policy_set_threshold(&policy, "full_share", "0.1", &error));
        Snapshot *snapshot = fleet_snapshot(&fleet, &policy, NULL);
        ck_assert_str_eq(findings_of(snapshot), steps[i].findings);
        snapshot_release(snapshot);
    }
    ck_assert(!policy_set_threshold_for(&policy, TABLE_QUEUES, "q", "dead_rows", "5", &error));
    ck_assert_str_eq(error.bytes, "dead_rows holds for the whole fleet, and takes no pattern");
    ck_assert(!policy_set_threshold_for(&policy, TABLE_QUEUES, "q", "goal", "0", &error));
    buffer_free(&error);
    policy_free(&policy);
}
END_TEST

/* Outages of any length and rate, in a stream with a few failures of its own. */
START_TEST(a_storm_is_recovering_within_30_seconds_of_its_end)
{
    for (int round = 0; round < 40; round++) {
        double gap = 0.1 + (double)random_below(80) / 10;
        double outage = 170 + (double)random_below(600);
        Fleet fleet = CALM;
        fleet.jobs[2] = (FleetJobs){FAILED, (int)(outage / gap), .age = 30, .every = gap};
        fleet.jobs[3] = (FleetJobs){SUCCEEDED, (int)(100 / gap), .age = 30 + outage, .every = gap};
        for (int ended = 0; ended < 2; ended++) {
            fleet.jobs[4] = (FleetJobs){ended ? SUCCEEDED : FAILED, (int)(30 / gap), .every = gap};
            fleet.jobs[5] = (FleetJobs){FAILED, (int)(3 / gap) + 1, .age = gap < 0.3 ? 1 : 31,
                                        .every = 100 * gap};
            Snapshot *snapshot = fleet_snapshot(&fleet, NULL, NULL);
            const Row *storm =
                snapshot_find(snapshot, TABLE_FINDINGS, "failure_storm" KEY_SEPARATOR "a");
            ck_assert_msg(storm && storm->severity == (ended ? SEVERITY_INFO : SEVERITY_CRITICAL),
                          "gap %g, outage %g: %s", gap, outage, findings_of(snapshot));
            snapshot_release(snapshot);
        }
    }
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, a_value_that_hovers_is_one_finding_with_one_age);
    tcase_add_test(tests, a_finding_that_comes_and_goes_is_held_and_then_cleared);
    tcase_add_test(tests, an_actors_pattern_beats_a_queues_and_that_the_plain_value);
    tcase_add_test(tests, a_storm_is_recovering_within_30_seconds_of_its_end);
}
