/*
 * Whether running more of an actor's jobs at once raised its output. While jobs wait, the number
 * that run at once is the limit that held then, so the ledger shows each change of workers or of a
 * cap.
 */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "base/format.h"

/* Under a cap, old workers run jobs in waves, one to a poll. A step holds two. */
#define RECENT_STEP (2 * FINE_STEP)
/* Numbers of jobs at once that are within this factor are the same setting. */
#define SAME_SETTING 1.25
/* Output has risen if it is higher by this factor. */
#define LEAST_GAIN 1.1
/* Standard errors. Chance gives that much once in 700 comparisons. */
#define Z_SCORE 3.0

/* Between two settings this far apart, a gateway's best output can be over a fifth above both. */
#define WIDEST_GAP 3.0

enum { RECENT_STEPS = RECENT_SPAN / RECENT_STEP, RUNS_PER_PERIOD = 3 };

typedef struct {
    double seconds;
    double busy_s;
    double finished;
} Period;

typedef ARRAY(Period) Periods;

static double at_once(const Period *period)
{
    return period->busy_s / period->seconds;
}

static double output(const Period *period)
{
    return period->finished / period->seconds;
}

/* Twice as many jobs at once must finish a tenth more to be worth the load. */
static double merit(const Period *period)
{
    return output(period) / pow(LEAST_GAIN, log2(at_once(period)));
}

static Period sum_of(Period a, Period b)
{
    return (Period){a.seconds + b.seconds, a.busy_s + b.busy_s, a.finished + b.finished};
}

static bool is_higher(const Period *period, const Period *other)
{
    return at_once(period) > fmax(SAME_SETTING * at_once(other), at_once(other) + 0.9);
}

/* The gaps between jobs keep the mean a little under the setting. */
static double setting_for(double jobs_at_once)
{
    return fmax(ceil(jobs_at_once - 0.25), 1);
}

/* Whether so many jobs would have refilled each of its slots a few times. */
static bool is_enough(const Period *period, double jobs)
{
    return period->seconds > seconds_between(0, RECENT_STEP) &&
           jobs >= RUNS_PER_PERIOD * fmax(at_once(period), RUNS_PER_PERIOD);
}

static bool is_measured(const Period *period)
{
    return is_enough(period, period->finished);
}

/* In a collapse few jobs end, so it is enough that they would have at the other's output. */
static bool can_be_compared(const Period *period, const Period *other)
{
    double expected = output(other) * period->seconds;
    /* Slow first jobs cost at most one wave, so under half of that is a verdict twice as soon. */
    bool has_collapsed = period->finished < expected / 2;
    return is_enough(period, fmax(period->finished, has_collapsed ? 2 * expected : expected));
}

/* By how many standard errors its output is under so many times the other's. */
static double shortfall(const Period *period, const Period *other, double times)
{
    double finished = fmax(period->finished, 1);
    double expected = times * output(other) * period->seconds;
    return log(expected / finished) / sqrt(1 / finished + 1 / other->finished);
}

static bool is_same_setting(const Period *period, const Period *other)
{
    return !is_higher(period, other) && !is_higher(other, period);
}

/* Steps come newest first. A setting keeps only its last minutes, which are the most like now. */
static void add_step(Periods *periods, Period step)
{
    EACH (Period, period, *periods) {
        if (!is_same_setting(period, &step))
            continue;
        if (period->seconds < seconds_between(0, RECENT_SPAN) || !is_measured(period))
            *period = sum_of(*period, step);
        return;
    }
    ARRAY_PUSH(*periods, step);
}

static void add_recent_steps(Periods *periods, const Workload *workload, Instant since, Instant now)
{
    Period steps[RECENT_STEPS] = {0};
    EACH (const JobTimes, span, workload->spans) {
        Instant end = MIN(span->ended_at, now);
        int64_t last = (now - end) / RECENT_STEP;
        if (last < RECENT_STEPS && span->succeeded)
            steps[last].finished++;
        for (int64_t i = last; i < RECENT_STEPS && span->began_at < now - i * RECENT_STEP; i++)
            steps[i].busy_s += seconds_between(MAX(span->began_at, now - (i + 1) * RECENT_STEP),
                                               MIN(end, now - i * RECENT_STEP));
    }
    for (int i = 0; i < RECENT_STEPS && now - (i + 1) * RECENT_STEP >= since; i++)
        add_step(periods,
                 (Period){seconds_between(0, RECENT_STEP), steps[i].busy_s, steps[i].finished});
}

/* The timeline's run times include an old worker's buffer, which takes up to half of them. */
static void add_charted_steps(Periods *periods, const ForecastInput *input, const QueueLoad *queue,
                              const ActorLoadRow *load, Instant since)
{
    const Timeline *hour = input->builder->history->timelines[WINDOW_1H];
    if (!hour)
        return;
    const Track *track = timeline_track(hour, NULL, load->row.actor);
    double slots = queue->slots;
    size_t workers = queue->workers.count;
    Period minutes = {0};
    for (size_t step = timeline_step_at(hour, input->now - RECENT_SPAN);
         step-- > 1 && timeline_step_end(hour, step - 1) >= since;) {
        while (workers > 0 &&
               queue->workers.items[workers - 1]->fact->started_at > timeline_step_end(hour, step))
            slots -= queue->workers.items[--workers]->slots;
        /* The backlog's own start is judged by today's workers, which may be many more. */
        if (!(charted_value(hour, load, CURVE_DUE, step - 1) > slots))
            break;
        double seconds = timeline_step_seconds(hour, step);
        double finished = charted_value(hour, load, CURVE_DEPARTURES, step) -
                          charted_value(hour, load, CURVE_FAILURES, step);
        double busy_s = fmax(finished * track->values[CURVE_RUN_TIME][step], 0);
        if (queue->prefetches)
            busy_s = fmax(fmin(busy_s, slots * seconds), busy_s / 2);
        /* A job's whole run counts where it ends, so long jobs need several minutes to a step. */
        minutes = sum_of(minutes, (Period){seconds, busy_s, finished});
        if (is_measured(&minutes)) {
            add_step(periods, minutes);
            minutes = (Period){0};
        }
    }
}

/* All the time in which more jobs ran at once than in that period. It may be empty. */
static Period all_above(const Periods *periods, const Period *lower)
{
    Period sum = {0};
    EACH (const Period, period, *periods)
        if (is_higher(period, lower))
            sum = sum_of(sum, *period);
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
    double gain = output(higher) / output(lower);
    double rise = at_once(higher) / at_once(lower);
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
        if (is_measured(period) && (!best || merit(period) > merit(best)))
            best = period;
    return best;
}

static const char *describe(const Period *lower, const Period *higher, Arena *arena)
{
    return arena_printf(arena, "%.0f at once finished %s, and %.0f at once %s%s", at_once(lower),
                        format_rate_beside(output(lower), output(higher)).text, at_once(higher),
                        output(higher) < output(lower) ? "only " : "",
                        format_rate_beside(output(higher), output(lower)).text);
}

/*
 * The middle of a wide gap beside the best period, or NAN. Fewer jobs at once than its output needs
 * at the usual run time cannot do better.
 */
static double untried_at_once(const Periods *periods, const Period *best, double usual_run_s)
{
    double below = output(best) * usual_run_s;
    double above = INFINITY;
    EACH (const Period, period, *periods) {
        if (is_higher(best, period) && is_measured(period))
            below = fmax(below, at_once(period));
        if (is_higher(period, best) && can_be_compared(period, best))
            above = fmin(above, at_once(period));
    }
    double setting = setting_for(at_once(best));
    if (setting > WIDEST_GAP * setting_for(below) && !isnan(below))
        return sqrt(below * at_once(best));
    return isfinite(above) && setting_for(above) > WIDEST_GAP * setting
               ? sqrt(above * at_once(best))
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
    load->best_concurrency = setting_for(at_once(best));
    /* Below the highest setting the harm is over, and the differences are small, so it takes twice
     * the jobs to choose. */
    double jobs = fmax(present->finished, output(best) * present->seconds);
    bool is_early = all_above(periods, present).seconds > 0 ? !is_enough(present, jobs / 2)
                                                            : !can_be_compared(present, best);
    if (is_over_cap(load) || load->awaits_measure == FLAG_YES || (is_capped && is_early)) {
        load->awaits_measure = FLAG_YES;
    } else if (is_higher(present, best)) {
        load->next_cap = load->best_concurrency;
    } else if (is_capped) {
        bool is_worse = is_higher(best, present) && shortfall(present, best, 1 / LEAST_GAIN) > 1;
        double wanted = is_worse ? at_once(best) : untried_at_once(periods, best, usual_run_s);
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
    if (!best || (is_higher(best, present) && limit_named(load->limit) != LIMIT_ACTOR_CAP))
        return;
    Period higher = all_above(periods, best);
    bool has_gone_back = at_once(&higher) > SAME_SETTING * load->cap;
    if (gained_nothing(&higher, best, slots_are_assumed, has_gone_back)) {
        load->after_change = describe(best, &higher, arena);
        choose_cap(load, periods, best, usual_run_s);
        return;
    }
    const Period *before = NULL;
    EACH (const Period, period, *periods)
        if (!before && period != present && is_measured(period))
            before = period;
    if (!before || !is_higher(present, before))
        return;
    if (best == present)
        load->after_change =
            arena_printf(arena, "output rose: %s", describe(before, present, arena));
    else if (!can_be_compared(present, before))
        load->awaits_measure = FLAG_YES;
}

/* Old workers that poll together also pass a cap, so this needs another sign of a change. */
static bool cap_was_just_lowered(const ActorLoadRow *load, const Periods *recent)
{
    Period over_cap = all_above(recent, &(Period){.seconds = 1, .busy_s = load->cap});
    return is_over_cap(load) ||
           (over_cap.seconds > seconds_between(0, RECENT_STEP) && !is_measured(recent->items));
}

void compare_concurrency(const ForecastInput *input, const QueueLoad *queue, const CapacityRow *row)
{
    EACH (Workload *const, workload, queue->workloads) {
        ActorLoadRow *load = (*workload)->row;
        Limit limit = limit_named(load->limit);
        if (limit != LIMIT_WORKERS && limit != LIMIT_ACTOR_CAP && limit != LIMIT_QUEUE_CAP)
            continue;
        /* On shared workers, an actor that merely slows takes slots from the others. */
        bool shares_workers = queue->all.slots - (*workload)->slots_in_use >= 1;
        bool workers_joined = (*ARRAY_LAST(queue->workers))->fact->started_at > load->backlog_since;
        if (limit == LIMIT_WORKERS && shares_workers && !workers_joined)
            continue;
        Instant since =
            queue->prefetches ? queue->workers.items[0]->fact->started_at : INSTANT_PAST;
        Periods periods = {0};
        add_recent_steps(&periods, *workload, MAX(since, load->backlog_since), input->now);
        load->awaits_measure = flag_of(limit == LIMIT_ACTOR_CAP && workers_joined &&
                                       cap_was_just_lowered(load, &periods));
        /* The timeline has no failed tries, so it compares only with a present that has few. */
        if (load->backlog_since < input->now - RECENT_SPAN &&
            (*workload)->success_share * LEAST_GAIN >= 1)
            add_charted_steps(&periods, input, queue, load, since);
        compare_periods(load, &periods, row->slots_are_assumed == FLAG_YES,
                        baseline_of_actor(input->builder->baselines, load->row.actor)->median_run_s,
                        &input->builder->snapshot->arena);
        ARRAY_FREE(periods);
    }
}
