/* How fast each workload's jobs leave, how long they run, and how many slots they take. */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "analysis/forecast/rates.h"

/* Full workers end jobs far more regularly than chance would. */
#define LEAST_DISPERSION 0.25
/* What no sample shows: the machines, and the jobs still to come. */
#define LEAST_PACE_ERROR 0.03
/* A smaller change is within what the pace may be off anyway. */
#define NEWCOMER_SHARE 0.2
#define RUN_TIME_ERROR 0.2
#define SHORTEST_RUN_S 0.001
#define LINGERING_S 30.0
/* A job that has run this many times the usual is not about to end. */
#define OVERDUE_RUNS 3

enum { FEW_DEPARTURES = 4, SETTLED_DEPARTURES = 50, WAVES_TO_MEASURE = 3, MANY_ARMED = 100 };

static bool has_left(const Span *span, Instant from)
{
    return span->is_try && span->ended_at != INSTANT_FUTURE && span->ended_at >= from;
}

static Counts count_departures(const ForecastInput *input, const Workload *workload, Instant from)
{
    Counts counts = {.steps = (size_t)CLAMP((input->now - from) / FINE_STEP, 0, FINE_STEPS),
                     .step_s = seconds_between(0, FINE_STEP)};
    EACH (const Span, span, workload->spans)
        if (has_left(span, from))
            counts_add(&counts, seconds_between(span->ended_at, input->now), 1);
    return counts;
}

/* What has left since an instant. */
typedef struct {
    Instant from;
    double seconds;
    double count;
    double succeeded;
    double run_s;
    double busy_s;
    double slope;
} Stretch;

/* The slope is that of a line through the running total, which batches do not throw off. */
static Stretch measure_stretch(const ForecastInput *input, const Workload *workload, Instant from)
{
    Stretch stretch = {.from = from, .seconds = seconds_between(from, input->now)};
    EACH (const Span, span, workload->spans) {
        Instant end = MIN(span->ended_at, input->now);
        stretch.busy_s += fmax(seconds_between(MAX(span->began_at, from), end), 0);
        if (!has_left(span, from))
            continue;
        double place = seconds_between(from, end) / stretch.seconds;
        stretch.count++;
        stretch.succeeded += span->succeeded;
        stretch.run_s += seconds_between(span->began_at, end);
        stretch.slope += 6 * place * (1 - place) / stretch.seconds;
    }
    return stretch;
}

/* For an actor whose jobs are so long or so rare that none has ended in the last hour. */
static double earlier_run_s(const ForecastInput *input, const Workload *workload)
{
    Inquiry inquiry = {.kind = LOOKUP_LATEST_SUCCESSES,
                       .actor = workload->actor->row.key,
                       .at = input->now,
                       .span = 31 * DAY,
                       .fresh_after = input->now - 10 * MINUTE};
    bool is_wanted = workload->is_backlogged || workload->armed_soon >= MANY_ARMED;
    const Discovery *found = is_wanted ? look_up(input->builder, &inquiry) : NULL;
    if (!found)
        return NAN;
    Distribution runs = runs_of_clues(found);
    double run_s = runs.count > 0 ? fmax(distribution_mean(&runs), SHORTEST_RUN_S) : NAN;
    distribution_free(&runs);
    return run_s;
}

static double run_time_of(const ForecastInput *input, const Workload *workload, Stretch stretch)
{
    if (stretch.count < FEW_DEPARTURES)
        stretch = measure_stretch(input, workload, input->now - RECENT_SPAN);
    if (stretch.count == 0 && isnan(workload->actor->usual_run_s))
        return earlier_run_s(input, workload);
    if (stretch.count == 0)
        return fmax(workload->actor->usual_run_s, SHORTEST_RUN_S);
    return fmax(stretch.run_s / stretch.count, SHORTEST_RUN_S);
}

/* The usual run time is a median too, and a heavy tail would make a mean look slower. */
static double median_run_s(const Workload *workload, Instant from)
{
    Distribution runs = {0};
    EACH (const Span, span, workload->spans)
        if (has_left(span, from) && span->succeeded)
            distribution_add(&runs, span->ended_at - span->began_at, LIVE_EXACT_SAMPLES);
    double median_s = runs.count >= FEW_DEPARTURES ? distribution_percentile(&runs, 0.5) : NAN;
    distribution_free(&runs);
    return median_s;
}

/* The jobs that are in a slot now, by how long they should still take. */
typedef struct {
    double count;
    double overdue;
    double age_s;
    double first_free_s;
    double last_free_s;
} Active;

/* Where a few jobs always take far longer than the rest, those are what fills the slots. */
static double overdue_after_s(const ForecastInput *input, const Workload *workload)
{
    const Totals *hour = hour_totals(input->builder, workload->actor->row.key);
    double longest_s = hour ? distribution_max(&hour->runs) : NAN;
    double usual_s = OVERDUE_RUNS * workload->row->run_time_s;
    /* Not fmax: with no usual run time, no job is overdue. */
    return (longest_s > usual_s ? longest_s : usual_s) + PROMPT_S;
}

static Active look_at_active(const ForecastInput *input, Workload *workload)
{
    double run_s = workload->row->run_time_s;
    double overdue_s = overdue_after_s(input, workload);
    Active active = {.first_free_s = NAN, .last_free_s = NAN};
    EACH (const Span, span, workload->spans) {
        if (span->ended_at != INSTANT_FUTURE || span->began_at == INSTANT_FUTURE)
            continue;
        double age_s = seconds_between(span->began_at, input->now);
        /* The longer a job has overrun, the longer it is likely to go on. */
        double left_s = isnan(run_s) ? age_s : fabs(run_s - age_s);
        active.count++;
        bool is_overdue = age_s > overdue_s;
        active.overdue += is_overdue;
        workload->overdue +=
            is_overdue && map_find(&input->worker_loads, &span->worker, sizeof span->worker);
        active.age_s += age_s;
        active.first_free_s = fmin(active.first_free_s, left_s);
        active.last_free_s = fmax(active.last_free_s, left_s);
        workload->lingering += left_s > LINGERING_S;
        workload->lingering_s += left_s > LINGERING_S ? left_s : 0;
    }
    return active;
}

/* From one claim to the next for the same place under the cap, which includes the wait for a poll.
 */
static double cycle_under_cap_s(const Workload *workload, Instant since)
{
    ARRAY(Instant) claims = {0};
    EACH (const Span, span, workload->spans)
        if (span->is_try && span->claimed_at >= since)
            ARRAY_PUSH(claims, span->claimed_at);
    size_t cap = (size_t)workload->row->cap;
    double sum_s = 0;
    if (claims.count > cap)
        qsort(claims.items, claims.count, sizeof(Instant), compare_instants);
    for (size_t i = cap; i < claims.count; i++)
        sum_s += seconds_between(claims.items[i - cap], claims.items[i]);
    double cycle_s = ratio_of(sum_s, (double)claims.count - (double)cap);
    ARRAY_FREE(claims);
    return cycle_s;
}

/* Too few have left to count on, so it is the jobs in their slots over the time that one takes. */
static void infer_pace(Workload *workload, Active active)
{
    ActorLoadRow *row = workload->row;
    double moving = active.count - active.overdue;
    workload->slots_in_use = active.count;
    row->pace_error = RUN_TIME_ERROR;
    if (moving == 0) {
        row->departures_per_s = 0;
        return;
    }
    if (active.overdue == 0 && active.age_s / active.count > row->run_time_s)
        row->slot_time_s = active.age_s / active.count;
    row->departures_per_s = moving / row->slot_time_s;
    row->slot_time_s *= active.count / moving;
    if (row->run_time_s > LINGERING_S) {
        row->first_free_s = active.first_free_s;
        row->last_free_s = active.last_free_s;
    }
}

/* When its newest workers came, if they are enough to have changed the pace; or none. */
static Instant staffed_since(QueueLoad *queue)
{
    size_t newcomers = (size_t)ceil(NEWCOMER_SHARE * queue->workers);
    if (newcomers == 0 || queue->recent_starts.count < newcomers)
        return INSTANT_NONE;
    qsort(queue->recent_starts.items, queue->recent_starts.count, sizeof(Instant),
          compare_instants);
    return queue->recent_starts.items[queue->recent_starts.count - newcomers];
}

/* From its first departure, since the time until then only filled the slots. */
static Instant start_of_draining(const ForecastInput *input, const Workload *workload,
                                 Instant since)
{
    since = MAX(since, input->now - RECENT_SPAN);
    Instant first = input->now;
    EACH (const Span, span, workload->spans)
        if (has_left(span, since))
            first = MIN(first, span->ended_at);
    return MIN(first, input->now - 1);
}

/* Just after the slots have changed, the many jobs before tell the run time better than the few
 * since. */
static Stretch stretch_for_run_time(const ForecastInput *input, const Workload *workload,
                                    Stretch since_change)
{
    if (since_change.count >= SETTLED_DEPARTURES)
        return since_change;
    Instant from = MAX(workload->row->backlog_since, input->now - RECENT_SPAN);
    Stretch whole = measure_stretch(input, workload, from);
    return whole.count > 2 * since_change.count ? whole : since_change;
}

/* While jobs wait, departures are the capacity: those under the present workers and cap. */
static void measure_under_backlog(const ForecastInput *input, Workload *workload,
                                  Instant staffed_at)
{
    ActorLoadRow *row = workload->row;
    Instant since =
        instant_later(row->backlog_since, instant_later(staffed_at, workload->near_cap_since));
    Instant from = start_of_draining(input, workload, since);
    Counts counts = count_departures(input, workload, from);
    size_t steps = counts_regime(&counts, LEAST_DISPERSION);
    if (steps < counts.steps)
        from = input->now - (int64_t)steps * FINE_STEP;
    Stretch stretch = measure_stretch(input, workload, from);
    Stretch runs = steps < counts.steps ? stretch : stretch_for_run_time(input, workload, stretch);
    row->run_time_s = row->slot_time_s = run_time_of(input, workload, runs);
    workload->success_share = stretch.count > 0 ? stretch.succeeded / stretch.count : 1;
    row->median_run_s = median_run_s(workload, from);
    if (isnan(row->median_run_s))
        row->median_run_s = median_run_s(workload, input->now - RECENT_SPAN);
    Active active = look_at_active(input, workload);
    if (runs.count > stretch.count || stretch.count < FEW_DEPARTURES || stretch.slope <= 0 ||
        stretch.seconds < fmax(WAVES_TO_MEASURE * row->run_time_s, PROMPT_S)) {
        infer_pace(workload, active);
        bool cycles = workload->reaches_cap && active.overdue == 0;
        double cycle_s = cycles ? cycle_under_cap_s(workload, since) : NAN;
        workload->cycle_is_guessed = cycles && isnan(cycle_s);
        if (cycle_s >= row->run_time_s)
            row->departures_per_s = row->cap / cycle_s;
        /* Between two polls nothing may be running. */
        if (row->departures_per_s == 0 && stretch.count > 0 && active.count == 0)
            row->departures_per_s = stretch.count / fmax(stretch.seconds, POLL_S);
        return;
    }
    workload->basis_s = stretch.seconds;
    workload->slots_in_use = stretch.busy_s / stretch.seconds;
    row->departures_per_s = stretch.slope;
    row->slot_time_s = fmax(workload->slots_in_use / stretch.slope, SHORTEST_RUN_S);
    double dispersion = fmin(counts_dispersion(&counts, steps), 1);
    row->pace_error = hypot(sqrt(dispersion / stretch.count), LEAST_PACE_ERROR);
}

static void measure_at_ease(const ForecastInput *input, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    Counts counts = count_departures(input, workload, input->now - RECENT_SPAN);
    Rate rate = rate_of_regime(&counts);
    Stretch stretch = measure_stretch(input, workload, input->now - (Instant)rate.basis_s * SECOND);
    row->departures_per_s = rate.per_s;
    row->run_time_s = row->slot_time_s = run_time_of(input, workload, stretch);
    row->pace_error = RUN_TIME_ERROR;
    workload->success_share = stretch.count > 0 ? stretch.succeeded / stretch.count : 1;
    look_at_active(input, workload);
    workload->slots_in_use = fmax(rate.per_s * row->run_time_s, workload->lingering);
}

void measure_paces(ForecastInput *input)
{
    EACH (const MapEntry, entry, input->queues.entries) {
        QueueLoad *queue = entry->record;
        Instant staffed_at = staffed_since(queue);
        EACH (Workload *const, workload, queue->workloads) {
            if ((*workload)->is_backlogged)
                measure_under_backlog(input, *workload, staffed_at);
            else
                measure_at_ease(input, *workload);
        }
    }
}
