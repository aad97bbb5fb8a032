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

enum { RECENT_STEPS = RECENT_SPAN / RECENT_STEP, RUNS_PER_PERIOD = 3 };

typedef struct {
    double seconds;
    double busy_s;
    double finished;
    int steps;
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

static bool is_higher(const Period *period, const Period *other)
{
    return at_once(period) > SAME_SETTING * at_once(other);
}

static bool is_measured(const Period *period)
{
    return period->steps > 1 &&
           period->finished >= RUNS_PER_PERIOD * fmax(at_once(period), RUNS_PER_PERIOD);
}

/*
 * Steps come newest first, and a period keeps only its last minutes, which are the most like what
 * came next. The present period stays even while it is too short to measure.
 */
static void add_step(Periods *periods, Period step)
{
    Period *last = periods->count > 0 ? ARRAY_LAST(*periods) : NULL;
    if (!last || is_higher(&step, last) || is_higher(last, &step)) {
        periods->count -= periods->count > 1 && !is_measured(last);
        ARRAY_PUSH(*periods, step);
    } else if (last->seconds < seconds_between(0, RECENT_SPAN) || !is_measured(last)) {
        *last = (Period){last->seconds + step.seconds, last->busy_s + step.busy_s,
                         last->finished + step.finished, last->steps + 1};
    }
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
                 (Period){seconds_between(0, RECENT_STEP), steps[i].busy_s, steps[i].finished, 1});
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
    for (size_t step = timeline_step_at(hour, input->now - RECENT_SPAN);
         step-- > 1 && timeline_step_end(hour, step - 1) >= since;) {
        while (workers > 0 &&
               queue->workers.items[workers - 1]->fact->started_at > timeline_step_end(hour, step))
            slots -= queue->workers.items[--workers]->slots;
        double seconds = timeline_step_seconds(hour, step);
        double finished = charted_value(hour, load, CURVE_DEPARTURES, step) -
                          charted_value(hour, load, CURVE_FAILURES, step);
        double busy_s = fmax(finished * track->values[CURVE_RUN_TIME][step], 0);
        if (queue->prefetches)
            busy_s = fmax(fmin(busy_s, slots * seconds), busy_s / 2);
        add_step(periods, (Period){seconds, busy_s, finished, 1});
    }
}

/*
 * It must be clearly short of the gain that so many more jobs at once should have brought. Where
 * slots are assumed, up to half of the jobs may only have waited in a buffer, which would not lower
 * output.
 */
static bool gained_nothing(const Period *higher, const Period *lower, bool slots_are_assumed)
{
    double error = sqrt(1 / higher->finished + 1 / lower->finished);
    double gain = output(higher) / output(lower);
    double rise = at_once(higher) / at_once(lower);
    bool may_be_buffered = slots_are_assumed && rise < 2 * LEAST_GAIN && gain * LEAST_GAIN > 1;
    return is_measured(higher) && rise > SAME_SETTING && !may_be_buffered &&
           log(rise / gain) > Z_SCORE * error;
}

/* The fewest jobs at once that gave about the highest output. NULL if no period is measured. */
static const Period *best_of(const Periods *periods)
{
    double highest = 0;
    EACH (const Period, period, *periods)
        highest = fmax(highest, is_measured(period) ? output(period) : 0);
    const Period *best = NULL;
    EACH (const Period, period, *periods)
        if (is_measured(period) && output(period) * LEAST_GAIN > highest &&
            (!best || is_higher(best, period)))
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

static void compare_periods(ActorLoadRow *load, const Periods *periods, bool slots_are_assumed,
                            Arena *arena)
{
    const Period *present = periods->items;
    const Period *best = best_of(periods);
    if (!best || (is_higher(best, present) && limit_named(load->limit) != LIMIT_ACTOR_CAP))
        return;
    EACH (const Period, period, *periods) {
        if (gained_nothing(period, best, slots_are_assumed)) {
            /* The gaps between jobs keep the mean a little under the setting. */
            load->best_concurrency = fmax(ceil(at_once(best) - 0.25), 1);
            double allowed = load->cap * SAME_SETTING * (slots_are_assumed ? 2 : 1);
            load->is_at_best = flag_of(!is_higher(present, best) && !(at_once(best) > allowed));
            load->after_change = describe(best, period, arena);
            return;
        }
    }
    const Period *before = present + 1;
    if (best == present && periods->count > 1 && is_measured(before) && is_higher(present, before))
        load->after_change =
            arena_printf(arena, "output rose: %s", describe(before, present, arena));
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
        if (limit == LIMIT_WORKERS && shares_workers &&
            (*ARRAY_LAST(queue->workers))->fact->started_at <= load->backlog_since)
            continue;
        Instant since = load->backlog_since;
        if (queue->prefetches)
            since = instant_later(since, queue->workers.items[0]->fact->started_at);
        Periods periods = {0};
        add_recent_steps(&periods, *workload, since, input->now);
        /* The timeline has no failed tries, so it compares only with a present that has few. */
        if ((*workload)->success_share * LEAST_GAIN >= 1)
            add_charted_steps(&periods, input, queue, load, since);
        compare_periods(load, &periods, row->slots_are_assumed == FLAG_YES,
                        &input->builder->snapshot->arena);
        ARRAY_FREE(periods);
    }
}
