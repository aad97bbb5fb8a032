/* Whether running more of an actor's jobs at once raised its output, and what to try if not. */
#include <math.h>

#include "analysis/forecast/periods.h"
#include "base/format.h"

/* Standard errors. Chance gives that much once in 700 comparisons. */
#define Z_SCORE 3.0

/* Between two settings this far apart, a gateway's best output can be over a fifth above both. */
#define WIDEST_GAP 3.0

/* Twice as many jobs at once must finish a tenth more to be worth the load. */
static double merit(const Period *period)
{
    return period_output(period) / pow(LEAST_GAIN, log2(period_at_once(period)));
}

/* The gaps between jobs keep the mean a little under the setting. */
static double setting_for(double jobs_at_once)
{
    return fmax(ceil(jobs_at_once - 0.25), 1);
}

/* Past the recent span only minutes are known. A shorter trial would be lost, and advised again. */
static bool will_be_remembered(const Period *period)
{
    return period->seconds >= seconds_between(0, MINUTE);
}

/* In a collapse few jobs end, so it is enough that they would have at the other's output. */
static bool can_be_compared(const Period *period, const Period *other)
{
    double expected = period_output(other) * period->seconds;
    /* Slow first jobs cost at most one wave, so under half of that is a verdict twice as soon. */
    bool has_collapsed = period->finished < expected / 2;
    return period_has_enough(period,
                             fmax(period->finished, has_collapsed ? 2 * expected : expected)) &&
           (has_collapsed || will_be_remembered(period));
}

/* By how many standard errors its output is under so many times the other's. */
static double shortfall(const Period *period, const Period *other, double times)
{
    double finished = fmax(period->finished, 1);
    double expected = times * period_output(other) * period->seconds;
    return log(expected / finished) / sqrt(1 / finished + 1 / other->finished);
}

/* All the time in which more jobs ran at once than in that period. It may be empty. */
static Period all_above(const Periods *periods, const Period *lower)
{
    Period sum = {0};
    EACH (const Period, period, *periods)
        if (period_is_higher(period, lower))
            sum = period_sum(sum, *period);
    return sum;
}

/*
 * It must be clearly short of the gain that so many more jobs at once should have brought. Where
 * slots are assumed, up to half of the jobs may only have waited in a buffer, which would not lower
 * output. Once a cap has gone back, half the evidence will do, so that the advice cannot flap.
 */
static bool gained_nothing(const Period *higher, const Period *lower, bool slots_are_assumed,
                           bool has_gone_back)
{
    double gain = period_output(higher) / period_output(lower);
    double rise = period_at_once(higher) / period_at_once(lower);
    if (has_gone_back)
        return higher->seconds > seconds_between(0, RECENT_STEP) && merit(higher) < merit(lower) &&
               shortfall(higher, lower, rise) > Z_SCORE / 2;
    bool may_be_buffered = slots_are_assumed && rise < 2 * LEAST_GAIN && gain * LEAST_GAIN > 1;
    return can_be_compared(higher, lower) && !may_be_buffered && merit(higher) < merit(lower) &&
           shortfall(higher, lower, rise) > Z_SCORE;
}

/* NULL if no period is measured. */
static const Period *best_of(const Periods *periods)
{
    const Period *best = NULL;
    EACH (const Period, period, *periods)
        if (period_is_measured(period) && (!best || merit(period) > merit(best)))
            best = period;
    return best;
}

static const char *describe(const Period *lower, const Period *higher, Arena *arena)
{
    return arena_printf(
        arena, "%.0f at once finished %s, and %.0f at once %s%s", period_at_once(lower),
        format_rate_beside(period_output(lower), period_output(higher)).text,
        period_at_once(higher), period_output(higher) < period_output(lower) ? "only " : "",
        format_rate_beside(period_output(higher), period_output(lower)).text);
}

/*
 * The middle of a wide gap beside the best period, or NAN. Fewer jobs at once than its output needs
 * at the usual run time cannot do better. Nor can more, once its jobs take twice that time.
 */
static double untried_at_once(const Periods *periods, const Period *best, double usual_run_s)
{
    double below = period_output(best) * usual_run_s;
    bool is_saturated = period_at_once(best) > 2 * below;
    double above = INFINITY;
    EACH (const Period, period, *periods) {
        if (period_is_higher(best, period) && period_is_measured(period))
            below = fmax(below, period_at_once(period));
        if (period_is_higher(period, best) && can_be_compared(period, best))
            above = fmin(above, period_at_once(period));
    }
    double setting = setting_for(period_at_once(best));
    if (setting > WIDEST_GAP * setting_for(below) && !isnan(below))
        return sqrt(below * period_at_once(best));
    return isfinite(above) && !is_saturated && setting_for(above) > WIDEST_GAP * setting
               ? sqrt(above * period_at_once(best))
               : NAN;
}

/* A lowered cap takes effect only as the jobs that were running end. */
static bool is_over_cap(const ActorLoadRow *load)
{
    return load->running > SAME_SETTING * load->cap + 1;
}

/* More jobs at once have been tried and did not help, so the cap is moved towards the best. */
static void choose_cap(ActorLoadRow *load, const Periods *periods, const Period *best,
                       double usual_run_s)
{
    const Period *present = periods->items;
    bool is_capped = limit_named(load->limit) == LIMIT_ACTOR_CAP;
    load->best_concurrency = setting_for(period_at_once(best));
    /* Below the highest setting the harm is over, and the differences are small, so it takes twice
     * the jobs to choose. */
    double jobs = fmax(present->finished, period_output(best) * present->seconds);
    bool is_early = all_above(periods, present).seconds > 0
                        ? !period_has_enough(present, jobs / 2) ||
                              (present != best && !will_be_remembered(present))
                        : !can_be_compared(present, best);
    if (is_over_cap(load) || load->awaits_measure == FLAG_YES || (is_capped && is_early)) {
        load->awaits_measure = FLAG_YES;
    } else if (period_is_higher(present, best)) {
        load->next_cap = load->best_concurrency;
    } else if (is_capped) {
        bool is_worse =
            period_is_higher(best, present) && shortfall(present, best, 1 / LEAST_GAIN) > 1;
        double wanted =
            is_worse ? period_at_once(best) : untried_at_once(periods, best, usual_run_s);
        load->next_cap = isnan(wanted) ? NAN : setting_for(wanted);
    }
    if (load->next_cap == load->cap)
        load->next_cap = NAN;
}

static void compare_periods(ActorLoadRow *load, const Periods *periods, bool slots_are_assumed,
                            double usual_run_s, Arena *arena)
{
    const Period *present = periods->items;
    const Period *best = best_of(periods);
    if (!best || (period_is_higher(best, present) && limit_named(load->limit) != LIMIT_ACTOR_CAP))
        return;
    Period higher = all_above(periods, best);
    bool has_gone_back = period_at_once(&higher) > SAME_SETTING * load->cap;
    if (gained_nothing(&higher, best, slots_are_assumed, has_gone_back)) {
        load->after_change = describe(best, &higher, arena);
        choose_cap(load, periods, best, usual_run_s);
        return;
    }
    /* A cap that went back is raised no further than to what did best, if that gained little. */
    if (period_is_higher(best, present) && period_is_measured(present) &&
        shortfall(best, present, period_at_once(best) / period_at_once(present)) > Z_SCORE / 2) {
        load->after_change = describe(present, best, arena);
        choose_cap(load, periods, best, usual_run_s);
        return;
    }
    const Period *before = NULL;
    EACH (const Period, period, *periods)
        if (!before && period != present && period_is_measured(period))
            before = period;
    if (!before || !period_is_higher(present, before))
        return;
    if (best == present)
        load->after_change =
            arena_printf(arena, "output rose: %s", describe(before, present, arena));
    else if (!can_be_compared(present, before))
        load->awaits_measure = FLAG_YES;
}

static bool is_above_cap(const Period *step, const ActorLoadRow *load)
{
    return period_is_higher(step, &(Period){.seconds = 1, .busy_s = load->cap});
}

/* Whether more jobs than its cap now allows have run at two separate times. */
static bool has_gone_back_twice(const Periods *steps, const ActorLoadRow *load)
{
    int times = 0;
    for (size_t i = 1; i < steps->count; i++)
        times += is_above_cap(&steps->items[i], load) && !is_above_cap(&steps->items[i - 1], load);
    return times > 1;
}

/* Old workers that poll together also pass a cap, so this needs another sign of a change. */
static bool cap_was_just_lowered(const ActorLoadRow *load, const Periods *steps)
{
    Period since = {0};
    for (size_t i = 0; i + 1 < steps->count && !is_over_cap(load); i++) {
        if (is_above_cap(&steps->items[i], load) && is_above_cap(&steps->items[i + 1], load))
            return !period_is_measured(&since) || !will_be_remembered(&since);
        since = period_sum(since, steps->items[i]);
    }
    return is_over_cap(load);
}

/* Its rate before it slowed or fell behind, if at least twice as many jobs arrive now. Else NAN. */
static double rate_before_rise(const Workload *workload)
{
    const Baseline *usual = workload->baseline;
    const ActorLoadRow *load = workload->row;
    Instant until = instant_earlier(usual->slowed_at, load->backlog_since);
    if (until == INSTANT_NONE || usual->first_at == INSTANT_NONE)
        return NAN;
    /* Jobs slow some time after their load has risen, so the last minutes are left out. */
    Instant from = MAX(until - 2 * RECENT_SPAN, usual->first_at);
    until = from + (until - from) / 2;
    Totals totals = baseline_totals(usual, from, until, (Measures){0});
    double jobs = (double)totals_finished(&totals);
    totals_free(&totals);
    double seconds = seconds_between(from, until);
    double least_now = (load->arrivals_per_s - 2 * load->arrivals_error) * seconds;
    return jobs >= FEWEST_RUNS && least_now > 2 * jobs ? jobs / seconds : NAN;
}

/*
 * Jobs that slowed just as more of them came are probably slowed by each other, and more workers
 * could bring what they call to a halt. So fewer are tried first, unless fewer have done worse.
 */
static void cap_if_slowed_by_load(const Workload *workload, const Periods *periods, Arena *arena)
{
    ActorLoadRow *load = workload->row;
    const Period *present = periods->items;
    double slowing = load->median_run_s / workload->baseline->median_run_s;
    if (periods->count == 0 || !(slowing > WIDEST_GAP) || period_at_once(present) < WIDEST_GAP)
        return;
    EACH (const Period, period, *periods)
        if (period_is_higher(present, period) && period_is_measured(period) &&
            merit(period) < merit(present))
            return;
    double before_per_s = rate_before_rise(workload);
    if (isnan(before_per_s))
        return;
    load->after_change = arena_printf(arena, "it slowed as arrivals rose from %s to %s",
                                      format_rate_beside(before_per_s, load->arrivals_per_s).text,
                                      format_rate_beside(load->arrivals_per_s, before_per_s).text);
    load->best_concurrency = setting_for(period_at_once(present));
    load->next_cap = setting_for(period_at_once(present) / sqrt(slowing));
}

static void judge_changes(const ForecastInput *input, const QueueLoad *queue,
                          const Workload *workload, bool workers_joined, bool slots_are_assumed)
{
    ActorLoadRow *load = workload->row;
    Arena *arena = &input->builder->snapshot->arena;
    Periods steps = steps_of_backlog(input, queue, workload);
    Periods periods = periods_by_setting(&steps);
    load->awaits_measure =
        flag_of(limit_named(load->limit) == LIMIT_ACTOR_CAP && cap_was_just_lowered(load, &steps) &&
                (workers_joined || !isnan(rate_before_rise(workload))));
    compare_periods(load, &periods, slots_are_assumed, workload->baseline->median_run_s, arena);
    if (load->next_cap > load->best_concurrency && has_gone_back_twice(&steps, load))
        load->next_cap = NAN;
    if (!load->after_change && best_of(&periods) && workload->changed_at > input->now - MINUTE)
        load->awaits_measure = FLAG_YES;
    if (!load->after_change && load->awaits_measure != FLAG_YES)
        cap_if_slowed_by_load(workload, &periods, arena);
    ARRAY_FREE(steps);
    ARRAY_FREE(periods);
}

void compare_concurrency(const ForecastInput *input, const QueueLoad *queue, const CapacityRow *row)
{
    EACH (Workload *const, workload, queue->workloads) {
        ActorLoadRow *load = (*workload)->row;
        Limit limit = limit_named(load->limit);
        if (limit != LIMIT_WORKERS && limit != LIMIT_ACTOR_CAP && limit != LIMIT_QUEUE_CAP)
            continue;
        /* On shared workers, an actor that merely slows takes slots from the others. */
        bool shares_workers = (1 - (*workload)->share_of_use) * queue->all.slots >= 1;
        bool workers_joined = (*ARRAY_LAST(queue->workers))->fact->started_at > load->backlog_since;
        if (limit != LIMIT_WORKERS || !shares_workers || workers_joined)
            judge_changes(input, queue, *workload, workers_joined,
                          row->slots_are_assumed == FLAG_YES);
    }
}
