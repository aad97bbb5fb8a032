#include "analysis/forecast/periods.h"

#include <math.h>

enum { RECENT_STEPS = RECENT_SPAN / RECENT_STEP, RUNS_PER_PERIOD = 3 };

double period_at_once(const Period *period)
{
    return period->busy_s / period->seconds;
}

double period_output(const Period *period)
{
    return period->finished / period->seconds;
}

Period period_sum(Period newer, Period older)
{
    return (Period){newer.seconds + older.seconds, newer.busy_s + older.busy_s,
                    newer.finished + older.finished, MAX(newer.ended_at, older.ended_at)};
}

bool period_is_higher(const Period *period, const Period *other)
{
    double at_once = period_at_once(other);
    return period_at_once(period) > fmax(SAME_SETTING * at_once, at_once + 0.9);
}

bool period_has_enough(const Period *period, double jobs)
{
    return period->seconds > seconds_between(0, RECENT_STEP) &&
           jobs >= RUNS_PER_PERIOD * fmax(period_at_once(period), RUNS_PER_PERIOD);
}

bool period_is_measured(const Period *period)
{
    return period_has_enough(period, period->finished);
}

/* Here and in the timeline a job is busy from its claim, so also while it lies in a buffer. */
static void add_recent_steps(Periods *steps, const Workload *workload, Instant since, Instant now)
{
    Period recent[RECENT_STEPS] = {0};
    EACH (const JobTimes, span, workload->spans) {
        Instant end = MIN(span->ended_at, now);
        int64_t last = (now - end) / RECENT_STEP;
        if (last < RECENT_STEPS && span->succeeded)
            recent[last].finished++;
        for (int64_t i = last; i < RECENT_STEPS && span->claimed_at < now - i * RECENT_STEP; i++)
            recent[i].busy_s += seconds_between(MAX(span->claimed_at, now - (i + 1) * RECENT_STEP),
                                                MIN(end, now - i * RECENT_STEP));
    }
    for (int i = 0; i < RECENT_STEPS && now - (i + 1) * RECENT_STEP >= since; i++)
        ARRAY_PUSH(*steps, (Period){seconds_between(0, RECENT_STEP), recent[i].busy_s,
                                    recent[i].finished, now - i * RECENT_STEP});
}

/* The backlog's own start is judged by today's workers, which may be many more, so it is not used.
 */
static void add_charted_steps(Periods *steps, const ForecastInput *input, const ActorLoadRow *load,
                              Instant since)
{
    const Timeline *hour = input->builder->history->timelines[WINDOW_1H];
    if (!hour)
        return;
    const Track *track = timeline_track(hour, NULL, load->row.actor);
    for (size_t step = timeline_step_at(hour, input->now - RECENT_SPAN + MINUTE / 2);
         step-- > 1 && timeline_step_end(hour, step - 1) >= since &&
         charted_value(hour, load, CURVE_DUE, step - 1) > 0;) {
        double finished = charted_value(hour, load, CURVE_DEPARTURES, step) -
                          charted_value(hour, load, CURVE_FAILURES, step);
        ARRAY_PUSH(*steps, (Period){timeline_step_seconds(hour, step),
                                    fmax(finished * track->values[CURVE_RUN_TIME][step], 0),
                                    finished, timeline_step_end(hour, step)});
    }
}

static size_t workers_at(const QueueLoad *queue, Instant at)
{
    size_t count = queue->workers.count;
    while (count > 0 && queue->workers.items[count - 1]->fact->started_at >= at)
        count--;
    return count;
}

/*
 * Under a cap no old worker is full, so it no longer shows its slots. But more were started because
 * those before them were full, and the workers of one queue are taken to be alike. NAN if none
 * were.
 */
static double slots_shown_earlier(const QueueLoad *queue, const Periods *steps)
{
    double slots = NAN;
    EACH (const Period, step, *steps) {
        size_t workers = workers_at(queue, step->ended_at);
        if (workers > 0 && workers < queue->workers.count)
            slots = fmax(slots, round(period_at_once(step) / (double)workers / 2));
    }
    return slots;
}

/* A full old worker has half of its jobs in its buffer. A cap counts those too, so under a cap they
 * stay in. */
static void leave_out_buffers(Periods *steps, const ForecastInput *input, const QueueLoad *queue,
                              const Workload *workload)
{
    double shown = slots_shown_earlier(queue, steps);
    double *slots_of_first = allocate(queue->workers.count + 1, sizeof(double));
    for (size_t i = 0; i < queue->workers.count; i++) {
        const WorkerLoad *worker = queue->workers.items[i];
        bool is_stated = !isnan(slots_of_worker(input->builder->policy, worker->fact));
        slots_of_first[i + 1] =
            slots_of_first[i] +
            (is_stated || isnan(shown) ? worker->slots : fmax(worker->proven_slots, shown));
    }
    EACH (Period, step, *steps) {
        double room_s = slots_of_first[workers_at(queue, step->ended_at)] * step->seconds;
        step->busy_s =
            fmin(CLAMP(workload->share_of_use * room_s, step->busy_s / 2, step->busy_s), room_s);
    }
    free(slots_of_first);
}

Periods steps_of_backlog(const ForecastInput *input, const QueueLoad *queue,
                         const Workload *workload)
{
    /* The slots of old workers that have left are not known. */
    Instant since = queue->prefetches ? queue->workers.items[0]->fact->started_at : INSTANT_PAST;
    Periods steps = {0};
    add_recent_steps(&steps, workload, MAX(since, workload->row->backlog_since), input->now);
    /* The timeline has no failed tries, so it compares only with a present that has few. */
    if (steps.count >= RECENT_STEPS - 1 && workload->success_share * LEAST_GAIN >= 1)
        add_charted_steps(&steps, input, workload->row, since);
    if (queue->prefetches)
        leave_out_buffers(&steps, input, queue, workload);
    return steps;
}

/* A setting keeps only its last minutes, which are the most like now. */
static void add_to_setting(Periods *periods, Period step)
{
    EACH (Period, period, *periods) {
        if (period_is_higher(period, &step) || period_is_higher(&step, period))
            continue;
        if (period->seconds < seconds_between(0, RECENT_SPAN) || !period_is_measured(period))
            *period = period_sum(*period, step);
        return;
    }
    ARRAY_PUSH(*periods, step);
}

Periods periods_by_setting(const Periods *steps)
{
    Periods periods = {0};
    Period joined = {0};
    EACH (const Period, step, *steps) {
        joined = period_sum(joined, *step);
        /* In the timeline a job's whole run counts where it ends, so long ones need several
         * minutes to a step. */
        if (step->seconds <= seconds_between(0, RECENT_STEP) || period_is_measured(&joined)) {
            add_to_setting(&periods, joined);
            joined = (Period){0};
        }
    }
    return periods;
}
