/*
 * When a backlog will clear if the hours ahead are like those of earlier days. Today's backlog is
 * followed by each earlier day's arrivals, and served at the pace that it has been served at.
 */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "analysis/buffer_time.h"
#include "history/sampling.h"

#define STEP (10 * MINUTE)
/* The share by which the pace may be off, as it is when the mix of jobs shifts. */
#define PACE_ERROR 0.15
/* Arrivals of this many times those of every earlier day are not like any of them. */
#define UNLIKE_FACTOR 2.0
/* How long a day stays busier or quieter than another. On real traffic, 2 and 4 hours did alike. */
#define EXCESS_HALF_LIFE (2 * HOUR)

enum {
    DAY_STEPS = DAY / STEP,
    LEAD_STEPS = SAMPLE_MARGIN / STEP, /* before this time of day, to compare today with */
    ALL_STEPS = LEAD_STEPS + BASELINE_DAYS * DAY_STEPS,
};

/* Its arrivals in each step from this time of day on, and how many more a step had today
 * just before it. */
typedef struct {
    const double *arrivals;
    double excess;
} EarlierDay;

/*
 * The z-score moves it to the slow side, by the spread of a count of random arrivals and
 * departures. It is infinite if clearing takes over a day, or longer than the day's arrivals are
 * known for.
 */
static double clears_in_s(double jobs, double per_s, EarlierDay day, double z_score)
{
    double step_s = seconds_between(0, STEP);
    double served = per_s * step_s * (1 - z_score * PACE_ERROR);
    double variance = 0;
    for (int step = 0; step < DAY_STEPS && !isnan(day.arrivals[step]); step++) {
        double fading = exp2(-(step + 0.5) * step_s / seconds_between(0, EXCESS_HALF_LIFE));
        double arrivals = fmax(day.arrivals[step] + day.excess * fading, 0);
        double spread = sqrt(variance + served + arrivals) - sqrt(variance);
        double cleared = served - arrivals - z_score * spread;
        if (cleared >= jobs)
            return (step + jobs / cleared) * step_s;
        jobs -= cleared;
        variance += served + arrivals;
    }
    return INFINITY;
}

/* A rate that rests on more jobs stands in for one that rests on few, if those few agree with it.
 */
static double if_it_agrees(double per_s, double measured_per_s, double measured_s)
{
    return fabs(per_s - measured_per_s) <= 2 * sqrt(per_s / measured_s) ? per_s : measured_per_s;
}

/* Five minutes hold few long jobs, so it is the pace of the backlog's last hour, or the usual one.
 */
static double pace_per_s(const ForecastInput *input, const Scenario *scenario,
                         const Constraint *binding)
{
    const CapacityRow *row = scenario->present;
    double per_s = binding->load ? binding->supply : scenario_departures_per_s(scenario);
    double basis_s = seconds_between(0, RECENT_SPAN);
    double slot_time_s = 0;
    double usual_s = 0;
    EACH (ActorLoadRow *const, load, scenario->loads) {
        if ((*load)->backlog == 0 || (binding->load && binding->load != *load))
            continue;
        slot_time_s += (*load)->backlog * (*load)->slot_time_s;
        const char *actor = (*load)->row.actor;
        usual_s += (*load)->backlog *
                   usual_mean_run_s(snapshot_find(input->builder->snapshot, TABLE_ACTORS, actor),
                                    baseline_of_actor(input->builder->baselines, actor));
    }
    double usual_per_s = per_s * slot_time_s / usual_s;
    Counts counts = counts_of_hour(input, row->row.queue, binding->load, CURVE_DEPARTURES);
    counts.steps = (size_t)fmin(seconds_between(row->backlog_since, input->now) / counts.step_s,
                                (double)counts.steps);
    Rate hour = present_rate(&counts);
    if (hour.basis_s > basis_s && if_it_agrees(hour.per_s, per_s, basis_s) == hour.per_s) {
        per_s = hour.per_s;
        basis_s = hour.basis_s;
    }
    return if_it_agrees(usual_per_s, per_s, basis_s);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Medians, since a single bulk says nothing of the hours ahead. 0 if that day's steps are not
 * known. */
static double excess_over(const double *lead, const Counts *last_hour)
{
    double excesses[LEAD_STEPS];
    for (int step = 0; step < LEAD_STEPS; step++) {
        excesses[step] = -lead[LEAD_STEPS - 1 - step];
        for (int minute = 0; minute < STEP / MINUTE; minute++)
            excesses[step] += last_hour->counts[step * (STEP / MINUTE) + minute];
        if (isnan(excesses[step]))
            return 0;
    }
    qsort(excesses, LEAD_STEPS, sizeof *excesses, compare_numbers);
    return (excesses[(LEAD_STEPS - 1) / 2] + excesses[LEAD_STEPS / 2]) / 2;
}

void expect_clearing(const ForecastInput *input, CapacityRow *row, const Scenario *scenario)
{
    Constraint binding = binding_constraint(scenario);
    const ActorLoadRow *load = binding.load;
    const Baselines *baselines = input->builder->baselines;
    const Baseline *baseline = load ? baseline_of_actor(baselines, load->row.actor)
                                    : baseline_of_queue(baselines, row->row.queue);
    if (baseline->state != BASELINE_KNOWN || baseline->first_at > input->now - DAY ||
        binding.jobs == 0)
        return;
    double arrivals[ALL_STEPS] = {0};
    Instant from = input->now - BASELINE_DAYS * DAY;
    baseline_arrivals(baselines, baseline, from - SAMPLE_MARGIN, STEP, arrivals, ALL_STEPS);
    double jobs = load ? load->backlog : row->due + row->held_back;
    double per_s = pace_per_s(input, scenario, &binding);
    double arrivals_per_s = load ? load->arrivals_per_s : row->arrivals_per_s;
    Counts last_hour = counts_of_hour(input, row->row.queue, load, CURVE_ARRIVALS);
    double times_s[BASELINE_DAYS];
    size_t days = 0;
    double low_s = INFINITY;
    double high_s = 0;
    double busiest = 0;
    for (int day = 0; day < BASELINE_DAYS; day++) {
        const double *ahead = &arrivals[LEAD_STEPS + day * DAY_STEPS];
        if (from + day * DAY < baseline->first_at || isnan(*ahead))
            continue;
        EarlierDay earlier = {ahead, excess_over(ahead - LEAD_STEPS, &last_hour)};
        times_s[days++] = clears_in_s(jobs, per_s, earlier, 0);
        low_s =
            fmin(low_s, clears_in_s(jobs, per_s, (EarlierDay){ahead, fmin(earlier.excess, 0)}, -1));
        high_s =
            fmax(high_s, clears_in_s(jobs, per_s, (EarlierDay){ahead, fmax(earlier.excess, 0)}, 1));
        for (int step = -LEAD_STEPS; step < LEAD_STEPS; step++)
            busiest = fmax(busiest, ahead[step] / seconds_between(0, STEP));
    }
    qsort(times_s, days, sizeof *times_s, compare_numbers);
    bool is_unlike = arrivals_per_s > UNLIKE_FACTOR * fmax(busiest, per_s);
    if (days == 0 || isinf(times_s[days / 2]) || is_unlike)
        return;
    row->expected_to_clear_in_s = times_s[days / 2];
    /* Today may also go on as it is. */
    row->expected_low_s = fmin(low_s, row->clears_in_s);
    high_s = fmax(high_s, row->clears_in_s);
    row->expected_high_s = isfinite(high_s) ? high_s : NAN;
}
