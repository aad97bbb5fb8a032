/* Each workload's arrivals, whether it has a backlog, since when, and whether it meets its cap. */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "analysis/forecast/rates.h"

/* A wait above this was for a slot or a poll, and not just for a round trip. */
#define REAL_WAIT SECOND
/* Long enough to hold three polls. */
#define CAP_SPAN (15 * SECOND)
/* A cap was lower for as long as its actor never held this share of it. */
#define NEAR_CAP 0.8
#define HOUR_S 3600.0

enum { FEW_ARRIVALS = 10 };

/* Each turn of a job that is held back rewrites its time, and only its creation stands. */
static Instant arrival_of(const Workload *workload, const Span *span)
{
    return workload->row->held_back > 0 ? span->created_at : span->due_at;
}

static Rate arrivals_in_steps(const ForecastInput *input, const Workload *workload, int64_t step,
                              size_t steps)
{
    Counts counts = {.steps = steps, .step_s = seconds_between(0, step)};
    EACH (const WaitingGroup *const, item, workload->backlog) {
        const WaitingGroup *group = *item;
        Instant at =
            delay_is_throttle(group->delay) ? group->first_created_at : group->last_scheduled_at;
        counts_add(&counts, seconds_between(at, input->now), group->count);
    }
    EACH (const Span, span, workload->spans)
        if (span->is_try)
            counts_add(&counts, seconds_between(arrival_of(workload, span), input->now), 1);
    return rate_of_arrivals(&counts);
}

/* A few arrivals give no rate, so it comes from further back, if the few agree with that. */
static Rate widen_basis(const ForecastInput *input, const Workload *workload, Rate lately)
{
    /* What became due after the oldest waiting job is nearly all still there to count. */
    double steps = floor(seconds_between(workload->waiting.oldest, input->now) /
                         seconds_between(0, COARSE_STEP));
    if (workload->waiting.count > 0 && steps >= 2)
        return arrivals_in_steps(input, workload, COARSE_STEP, (size_t)fmin(steps, COARSE_STEPS));
    const Totals *totals = hour_totals(input->builder, workload->actor->row.key);
    if (!input->builder->last_hour.whole || !totals ||
        workload->row->row.queue != workload->actor->row.queue)
        return lately;
    double count = (double)totals_finished(totals);
    double expected = count * lately.basis_s / HOUR_S;
    if (fabs(lately.count - expected) > 2 * sqrt(expected) + 1)
        return lately;
    return (Rate){
        .per_s = count / HOUR_S, .error = sqrt(count) / HOUR_S, .count = count, .basis_s = HOUR_S};
}

static void measure_arrivals(const ForecastInput *input, Workload *workload)
{
    Rate rate = arrivals_in_steps(input, workload, FINE_STEP, FINE_STEPS);
    bool is_whole_span = rate.basis_s > 0.9 * seconds_between(0, RECENT_SPAN);
    if (rate.count < FEW_ARRIVALS && is_whole_span)
        rate = widen_basis(input, workload, rate);
    workload->row->arrivals_per_s = rate.per_s;
    workload->row->arrivals_error = rate.error;
    workload->basis_s = rate.basis_s;
}

/* Back from the oldest waiting job, for as long as some job was waiting. */
static Instant backlog_start(const ForecastInput *input, const Workload *workload)
{
    Instant first_due[FINE_STEPS] = {0};
    EACH (const Span, span, workload->spans) {
        int64_t step = (input->now - span->claimed_at) / FINE_STEP;
        Instant due_at = arrival_of(workload, span);
        if (step < FINE_STEPS && instant_is_finite(due_at) && span->claimed_at - due_at > REAL_WAIT)
            first_due[step] = first_due[step] ? MIN(first_due[step], due_at) : due_at;
    }
    Instant start = workload->waiting.oldest;
    for (int step = 0; step < FINE_STEPS && input->now - step * FINE_STEP >= start; step++)
        start = first_due[step] ? MIN(start, first_due[step]) : start;
    return start;
}

/* Before the recent attempts, only the last hour's timeline shows that jobs were waiting. */
static Instant charted_start(const ForecastInput *input, const ActorLoadRow *row, Instant start,
                             double in_passing)
{
    const Timeline *hour = input->builder->history->timelines[WINDOW_1H];
    if (!hour || start > input->now - RECENT_SPAN || start > hour->end)
        return start;
    const float *in_queue = timeline_track(hour, row->row.queue, NULL)->values[CURVE_DUE];
    const float *of_actor = timeline_track(hour, NULL, row->row.actor)->values[CURVE_DUE];
    for (size_t step = timeline_step_at(hour, start);
         step-- > 0 && fminf(in_queue[step], of_actor[step]) > in_passing;)
        start = timeline_step_end(hour, step);
    return start;
}

static void note_claims(const ForecastInput *input, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    double longest_wait_s = NAN;
    EACH (const Span, span, workload->spans) {
        double wait_s = seconds_between(span->due_at, span->claimed_at);
        workload->had_long_waits |= wait_s > PROMPT_S;
        row->last_claim_at = instant_later(row->last_claim_at, span->claimed_at);
        if (span->claimed_at > input->now - MINUTE)
            longest_wait_s = fmax(longest_wait_s, wait_s);
    }
    /* In order of arrival, the jobs just claimed would have waited about as long as the oldest. */
    row->is_passed_over = flag_of(row->held_back == 0 && row->oldest_s > 4 * PROMPT_S &&
                                  longest_wait_s < (row->oldest_s - 60) / 4);
}

static void measure_peak(const ForecastInput *input, Workload *workload)
{
    Span **spans = allocate(workload->spans.count, sizeof(Span *));
    for (size_t i = 0; i < workload->spans.count; i++)
        spans[i] = &workload->spans.items[i];
    workload->peak_held = most_held_at_once(spans, workload->spans.count, input->now - CAP_SPAN);
    workload->reaches_cap = workload->peak_held >= workload->row->cap;
    if (workload->reaches_cap)
        workload->near_cap_since =
            first_holding(spans, workload->spans.count, ceil(NEAR_CAP * workload->row->cap));
    free(spans);
}

static void measure_backlog(const ForecastInput *input, QueueLoad *queue, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    if (workload->waiting.count > 0)
        row->oldest_at = workload->waiting.oldest;
    row->oldest_s = seconds_between(row->oldest_at, input->now);
    /* Even a healthy queue has a few jobs due between two claims. */
    double in_passing = DEFAULT_SLOTS * queue->row->live_workers + row->arrivals_per_s;
    workload->is_backlogged = row->oldest_s > PROMPT_S || row->backlog > in_passing;
    note_claims(input, workload);
    queue->last_claim_at = instant_later(queue->last_claim_at, row->last_claim_at);
    if (workload->is_backlogged)
        row->backlog_since = charted_start(input, row, backlog_start(input, workload), in_passing);
    if (workload->is_backlogged || !isnan(queue->row->queue_cap))
        measure_peak(input, workload);
    bool has_other_limit = workload->reaches_cap || row->held_back > 0 ||
                           workload->awaiting_identity > 0 || row->is_passed_over == FLAG_YES;
    bool waits_now = workload->is_backlogged && row->oldest_s > 1 && !has_other_limit;
    bool waited = workload->had_long_waits && isnan(row->cap) && workload->keyed == 0;
    queue->is_crowded |= waits_now || waited;
}

void measure_backlogs(ForecastInput *input)
{
    EACH (const MapEntry, entry, input->queues.entries) {
        QueueLoad *queue = entry->record;
        EACH (Workload *const, workload, queue->workloads) {
            measure_arrivals(input, *workload);
            measure_backlog(input, queue, *workload);
        }
    }
}
