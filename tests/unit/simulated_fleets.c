/* The forecast against a simulator of dispatch. */
#include "unit.h"

#include <string.h>

#include "base/text.h"
#include "random_fleets.h"

static const CapacityRow *capacity_of(const Snapshot *snapshot)
{
    return snapshot_find(snapshot, TABLE_CAPACITY, "q");
}

/* One actor, with a bulk at the start and a steady stream for that long. */
static void start(Sim *sim, int bulk, double per_s, double seconds, double run_s)
{
    sim->actor_count = 1;
    sim->actors[0].name = "a";
    sim->actors[0].queue = "q";
    for (int i = 0; i < bulk; i++)
        sim_add_job(sim, 0, 0, run_s, 0.2);
    for (int i = 1; i < per_s * seconds; i++)
        sim_add_job(sim, 0, i / per_s, run_s, 0.2);
}

static void is_near(double value, double expected)
{
    ck_assert_double_eq_tol(value / expected, 1, 0.1);
}

/* After 2 minutes only the recent attempts show it, and after 20 mostly the busy ratios. */
START_TEST(time_in_an_old_workers_buffer_is_no_run_time)
{
    Sim sim = {.is_old = true};
    start(&sim, 3000, 0, 0, 1.8);
    sim_add_workers(&sim, 2, 2);
    sim_run_until(&sim, _i == 0 ? 120 : 1200);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    const ActorRow *actor = snapshot_find(snapshot, TABLE_ACTORS, "a");
    is_near(capacity_of(snapshot)->run_time_s, 1.8);
    is_near(actor->p50_run_s, 1.8);
    is_near(actor->usual_run_s, 1.8);
    const Timeline *hour = snapshot->timeline;
    const Track *tracks[] = {&hour->fleet, timeline_track(hour, "q", NULL),
                             timeline_track(hour, NULL, "a")};
    for (size_t i = 0; i < COUNT_OF(tracks); i++)
        is_near(timeline_level(hour, tracks[i], CURVE_RUN_TIME, 0, hour->count), 1.8);
    EACH_ROW (const WorkerRow, worker, snapshot, TABLE_WORKERS) {
        ck_assert_double_eq(worker->slots, 2);
        is_near(worker->slot_load, 1);
        is_near(worker->busy_ratio, 4);
    }
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

/* A bulk keeps two workers full for two minutes, beside a trickle. It ended 1, 4 or 20 minutes ago.
 */
START_TEST(a_backlog_that_is_over_leaves_no_buffer_in_run_times)
{
    Sim sim = {.is_old = true};
    start(&sim, 0, 0, 0, 0);
    for (int at = 0; at < 1600; at += 10)
        for (int i = 0; i < (at == 200 ? 480 : 1); i++)
            sim_add_job(&sim, 0, at, 2, 0.1);
    sim_add_workers(&sim, 2, 4);
    sim_run_until(&sim, 328 + (double[]){60, 240, 1200}[_i]);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    const ActorRow *actor = snapshot_find(snapshot, TABLE_ACTORS, "a");
    is_near(actor->p50_run_s, 2);
    is_near(actor->usual_run_s, 2);
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

static const struct {
    double added_s_per_job;
    bool is_by_cap;
    double after_s;
    const char *says;
} CHANGES[] = {
    {0, false, 60, "output rose"}, {0, true, 900, "output rose"}, {1, false, 200, "at once"},
    {1, false, 900, "at once"},    {1, true, 200, "at once"},     {1, true, 900, "at once"},
};

/* From 4 jobs at once to 12. Where each slows the others, more of them finish no more. */
START_TEST(a_change_is_judged_by_what_followed)
{
    const double added_s = CHANGES[_i / 2].added_s_per_job;
    Sim sim = {.is_old = _i % 2, .added_s_per_job = added_s};
    start(&sim, 100, added_s > 0 ? 2 : 4, 3000, added_s > 0 ? 0.1 : 4);
    sim.actors[0].cap = CHANGES[_i / 2].is_by_cap ? 4 : 0;
    sim_add_workers(&sim, 1, CHANGES[_i / 2].is_by_cap ? 12 : 4);
    sim_run_until(&sim, 400);
    sim.actors[0].cap *= 3;
    sim_add_workers(&sim, CHANGES[_i / 2].is_by_cap ? 0 : 2, 4);
    sim_run_until(&sim, 400 + CHANGES[_i / 2].after_s);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    const CapacityRow *row = capacity_of(snapshot);
    ck_assert_ptr_nonnull(row->after_change);
    ck_assert_ptr_nonnull(strstr(row->after_change, CHANGES[_i / 2].says));
    if (added_s > 0) {
        ck_assert_str_eq(row->remedy.change, "cap");
        ck_assert_double_eq(row->remedy.to, 4);
        /* Once the advice is followed, it is not taken back. */
        sim.actors[0].cap = 4;
        sim_run_until(&sim, sim.now + 120);
        snapshot_release(snapshot);
        snapshot = sim_snapshot(&sim, 600);
        EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS)
            ck_assert_pstr_eq(finding->remedy.change, NULL);
        ck_assert_ptr_nonnull(strstr(capacity_of(snapshot)->advice, "did not help"));
    }
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

static const struct {
    double cap;
    double after_s;
    bool is_judged;
} RAISED_CAPS[] = {{8, 32, false},  {8, 62, true},   {6, 32, false}, {6, 150, true},
                   {12, 12, false}, {12, 32, false}, {12, 62, true}};

/* From a cap of 4. However many run at once, one finishes each second. */
START_TEST(a_change_is_judged_once_enough_jobs_have_ended)
{
    Sim sim = {.added_s_per_job = 1};
    start(&sim, 900, 0, 0, 1);
    sim.actors[0].cap = 4;
    sim_add_workers(&sim, 1, 16);
    sim_run_until(&sim, 200);
    sim.actors[0].cap = RAISED_CAPS[_i].cap;
    sim_run_until(&sim, 200 + RAISED_CAPS[_i].after_s);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    ck_assert_int_eq(capacity_of(snapshot)->after_change != NULL, RAISED_CAPS[_i].is_judged);
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

static const Remedy *first_remedy(const Snapshot *snapshot)
{
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS)
        if (finding->row.severity > SEVERITY_INFO && !finding->cause)
            return finding->remedy.change ? &finding->remedy : NULL;
    return NULL;
}

static void follow_first_line(Sim *sim)
{
    Snapshot *snapshot = sim_snapshot(sim, 600);
    const Remedy *remedy = first_remedy(snapshot);
    for (int i = 0; remedy && i < 2; i++) {
        const char *change = i == 0 ? remedy->change : remedy->then_change;
        double to = i == 0 ? remedy->to : remedy->then_to;
        if (text_equal(change, "cap"))
            sim->actors[0].cap = to;
        else if (change)
            sim_add_workers(sim, (int)to - sim->worker_count,
                            (int)capacity_of(snapshot)->slots_per_worker);
    }
    snapshot_release(snapshot);
}

/* Arrivals rise to more than a gateway can take, and every first line is followed for 15 minutes.
 * Returns the output of the last four, as a share of the best that the gateway can give. */
static double output_after_following(int seed)
{
    Sim sim = {.is_old = seed % 2, .seed = {0x330e, (unsigned short)(seed * 40503U), 7}};
    /* The first numbers of neighbouring seeds are alike. */
    for (int i = 0; i < 4; i++)
        sim_uniform(&sim, 0, 1);
    sim.knee = sim_uniform(&sim, 4, 16);
    sim.steepness = sim_uniform(&sim, 1.5, 3);
    double run_s = sim.knee / sim_uniform(&sim, 3, 8);
    double best_per_s = 0;
    for (int at_once = 1; at_once < 100; at_once++)
        best_per_s = fmax(best_per_s, at_once / (run_s * sim_slowing(&sim, at_once)));
    start(&sim, 0, 0, 0, 0);
    double per_s = best_per_s * sim_uniform(&sim, 1.15, 1.6);
    for (double at = 0; at < 1080;) {
        sim_add_job(&sim, 0, at, run_s, 0.3);
        at -= log(sim_uniform(&sim, 0, 1)) / (at < 120 ? best_per_s / 4 : per_s);
    }
    sim_add_workers(&sim, (int)sim_uniform(&sim, 1, 3), (int)sim_uniform(&sim, 2, 10));
    for (int at = 180; at <= 1080 && sim.worker_count < 60; at += 20) {
        sim_run_until(&sim, at);
        follow_first_line(&sim);
    }
    double finished = 0;
    EACH (const SimJob, job, sim.actors[0].jobs)
        finished += job->ended_at > sim.now - 240 && job->ended_at <= sim.now;
    sim_free(&sim);
    return finished / 240 / best_per_s;
}

START_TEST(following_each_line_ends_near_a_gateways_best_output)
{
    ck_assert_double_ge(output_after_following(_i), 0.8);
}
END_TEST

/* Eight at once make each job 9 times slower. The second fleet's gateway slows for its own reasons.
 */
START_TEST(jobs_that_slow_as_arrivals_rise_are_capped_first)
{
    bool arrivals_rise = _i == 0;
    Sim sim = {.knee = arrivals_rise ? 4 : 0, .steepness = 3};
    start(&sim, 0, 0, 0, 0);
    for (double at = 0; at < 700;) {
        sim_add_job(&sim, 0, at, at < 600 || arrivals_rise ? 1 : 9, 0.2);
        at += at < 600 && arrivals_rise ? 2 : 0.25;
    }
    sim_add_workers(&sim, 1, 8);
    sim_run_until(&sim, 700);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    const Remedy *remedy = first_remedy(snapshot);
    ck_assert_str_eq(remedy->change, arrivals_rise ? "cap" : "workers");
    if (arrivals_rise)
        ck_assert_double_eq(remedy->to, 3);
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

/* The new jobs are simply longer, so the cap that is tried first must be taken back. */
START_TEST(a_cap_that_did_worse_gives_way_to_more_workers)
{
    Sim sim = {.is_old = _i};
    start(&sim, 0, 0, 0, 0);
    for (double at = 0; at < 1500;) {
        sim_add_job(&sim, 0, at, at < 600 ? 1 : 8, 0.2);
        at += at < 600 ? 2 : 0.5;
    }
    sim_add_workers(&sim, 1, 8);
    for (int at = 700; at <= 1100; at += 20) {
        sim_run_until(&sim, at);
        follow_first_line(&sim);
    }
    ck_assert_double_lt(sim_run_until_clear(&sim, 390), 390);
    sim_free(&sim);
}
END_TEST

/* Each day, jobs of a minute come every 40 s from 01:00 to 04:00, and one slot serves them. */
START_TEST(earlier_days_say_when_a_growing_backlog_will_clear)
{
    Sim sim = {0};
    start(&sim, 0, 0, 0, 0);
    double today_s = (double[]){40, 27, 13}[_i];
    for (int day = 0; day < 4; day++)
        for (int i = 0; i < 3 * 3600 / (day < 3 ? 40 : today_s); i++)
            sim_add_job(&sim, 0, day * 86400 + 3600 + i * (day < 3 ? 40 : today_s), 60, 0.2);
    sim_add_workers(&sim, 1, 1);
    sim_run_until(&sim, 3 * 86400 + 3 * 3600);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    const CapacityRow *row = capacity_of(snapshot);
    ck_assert_double_nan(row->clears_in_s);
    if (_i == 0) {
        double true_s = sim_run_until_clear(&sim, 86400);
        is_near(row->expected_to_clear_in_s, true_s);
        ck_assert_double_eq_tol(row->expected_low_s / true_s, 0.77, 0.05);
        ck_assert_double_eq_tol(row->expected_high_s / true_s, 1.3, 0.1);
    }
    /* At three times their arrivals, today is like none of them. */
    ck_assert_int_eq(isnan(row->expected_to_clear_in_s) != 0, _i == 2);
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

/* Each day, 200 jobs of a minute and 200 of a second come from 01:00, and one slot serves them. */
START_TEST(a_few_quick_jobs_do_not_set_the_pace_of_a_backlog)
{
    Sim sim = {0};
    start(&sim, 0, 0, 0, 0);
    sim.actor_count = 2;
    sim.actors[1].name = "b";
    sim.actors[1].queue = "q";
    for (int day = 0; day < 4; day++)
        for (int i = 0; i < 200; i++)
            for (int actor = 0; actor < 2; actor++)
                sim_add_job(&sim, actor, day * 86400 + 3600 + (actor ? 9 * i : 0), actor ? 1 : 60,
                            0.2);
    sim_add_workers(&sim, 1, 1);
    sim_run_until(&sim, 3 * 86400 + 3 * 3600);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    double said_s = capacity_of(snapshot)->expected_to_clear_in_s;
    ck_assert_double_eq_tol(said_s / sim_run_until_clear(&sim, 86400), 1, 0.25);
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

/* Of long jobs under a cap none has ended, so no line may give a time. */
START_TEST(jobs_of_unknown_length_get_no_time_to_clear)
{
    Sim sim = {.is_old = _i};
    start(&sim, 8, 0, 0, 7200);
    sim.actors[0].cap = 2;
    sim_add_workers(&sim, 1, 8);
    sim_run_until(&sim, 300);
    Snapshot *snapshot = sim_snapshot(&sim, 600);
    ck_assert_double_nan(capacity_of(snapshot)->departures_per_s);
    ck_assert_ptr_nonnull(strstr(findings_of(snapshot), "saturated_actor"));
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS)
        ck_assert_ptr_null(strstr(finding->evidence, "clears in"));
    snapshot_release(snapshot);
    sim_free(&sim);
}
END_TEST

/* Nine jobs in ten take a second and the tenth takes five minutes. None has run for a while. */
START_TEST(work_is_sized_by_the_mean_run_time)
{
    Fleet fleet = {.actors = {{"a"}},
                   .jobs = {{SUCCEEDED, 90, 900, .every = 10, .run = 1},
                            {SUCCEEDED, 10, 905, .every = 90, .run = 300},
                            {PENDING, 4000, 120}}};
    Snapshot *snapshot = fleet_snapshot(&fleet, NULL, NULL);
    ck_assert_double_eq_tol(capacity_of(snapshot)->remedy.to, 28, 3);
    snapshot_release(snapshot);
}
END_TEST

/*
 * No constant was chosen on these seeds. Each bound is about three standard errors from what other
 * seeds give, so it fails for a change of method and not by chance.
 */
START_TEST(forecasts_come_true_on_random_fleets)
{
    ForecastScore score = score_random_fleets(20000, 500);
    ck_assert_double_ge(score.timed, 0.95);
    ck_assert_double_le(score.median_error, 0.13);
    ck_assert_double_le(score.high_error, 0.65);
    ck_assert_double_ge(score.in_range, 0.87);
    ck_assert_double_le(score.range_width, 1.05);
    ck_assert_double_le(score.false_draining, 0.1);
    ck_assert_double_ge(score.limit_named, 0.98);
    ck_assert_double_ge(score.remedy_worked, 0.81);
    ck_assert_double_le(score.remedy_wasted, 0.11);
    ck_assert_double_le(score.false_no_gain, 0.01);
    ck_assert_double_le(score.run_time_error, 0.28);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(slow_tests(), forecasts_come_true_on_random_fleets);
    tcase_add_loop_test(slow_tests(), following_each_line_ends_near_a_gateways_best_output, 1, 5);
    tcase_add_loop_test(tests, time_in_an_old_workers_buffer_is_no_run_time, 0, 2);
    tcase_add_loop_test(tests, a_change_is_judged_by_what_followed, 0, 2 * COUNT_OF(CHANGES));
    tcase_add_loop_test(tests, a_change_is_judged_once_enough_jobs_have_ended, 0,
                        COUNT_OF(RAISED_CAPS));
    tcase_add_loop_test(tests, jobs_that_slow_as_arrivals_rise_are_capped_first, 0, 2);
    tcase_add_loop_test(tests, a_cap_that_did_worse_gives_way_to_more_workers, 0, 2);
    tcase_add_loop_test(tests, a_backlog_that_is_over_leaves_no_buffer_in_run_times, 0, 3);
    tcase_add_loop_test(tests, earlier_days_say_when_a_growing_backlog_will_clear, 0, 3);
    tcase_add_loop_test(tests, jobs_of_unknown_length_get_no_time_to_clear, 0, 2);
    tcase_add_test(tests, a_few_quick_jobs_do_not_set_the_pace_of_a_backlog);
    tcase_add_test(tests, work_is_sized_by_the_mean_run_time);
}
