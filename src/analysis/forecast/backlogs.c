/* Whether each workload has a backlog, since when, and whether it meets its cap. */
#include "analysis/forecast/workload.h"

#include <math.h>

/* A wait above this was for a slot or a poll, and not just for a round trip. */
#define REAL_WAIT SECOND
/* A capped actor of old workers is at its cap only just after a poll, so this holds three. */
#define CAP_SPAN ((Instant)(3 * POLL_S) * SECOND)
/* A cap was lower for as long as its actor never claimed this share of it. */
#define NEAR_CAP 0.8

/* Back from the oldest waiting job, for as long as some job was waiting. */
static Instant backlog_start(const ForecastInput *input, const Workload *workload)
{
    Instant first_due[FINE_STEPS] = {0};
    EACH (const JobTimes, span, workload->spans) {
        int64_t step = (input->now - span->claimed_at) / FINE_STEP;
        Instant due_at = span->due_at;
        if (step < FINE_STEPS && span->claimed_at - due_at > REAL_WAIT)
            first_due[step] = first_due[step] ? MIN(first_due[step], due_at) : due_at;
    }
    Instant start = workload->backlog.oldest;
    for (int step = 0; step < FINE_STEPS && input->now - step * FINE_STEP >= start; step++)
        start = first_due[step] ? MIN(start, first_due[step]) : start;
    return start;
}

/* Before the recent attempts, only the last hour's timeline shows that jobs were waiting. */
static Instant charted_start(const ForecastInput *input, const ActorLoadRow *row, Instant start,
                             double between_claims)
{
    const Timeline *hour = input->builder->history->timelines[WINDOW_1H];
    if (!hour || start > input->now - RECENT_SPAN || start > hour->end)
        return start;
    for (size_t step = timeline_step_at(hour, start);
         step-- > 0 && charted_value(hour, row, CURVE_DUE, step) > between_claims;)
        start = timeline_step_end(hour, step);
    return start;
}

static void note_claims(const ForecastInput *input, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    double longest_wait_s = NAN;
    EACH (const JobTimes, span, workload->spans) {
        double wait_s = seconds_between(span->due_at, span->claimed_at);
        workload->had_long_waits |= wait_s > CLAIM_WITHIN_S;
        row->last_claim_at = instant_later(row->last_claim_at, span->claimed_at);
        if (span->claimed_at > input->now - MINUTE)
            longest_wait_s = fmax(longest_wait_s, wait_s);
    }
    /* In order of arrival, the jobs just claimed would have waited about as long as the oldest. */
    row->is_passed_over = flag_of(row->held_back == 0 && row->oldest_s > 4 * CLAIM_WITHIN_S &&
                                  longest_wait_s < (row->oldest_s - 60) / 4);
}

static void measure_peak(const ForecastInput *input, Workload *workload)
{
    JobTimes **spans = allocate(workload->spans.count, sizeof(JobTimes *));
    for (size_t i = 0; i < workload->spans.count; i++)
        spans[i] = &workload->spans.items[i];
    workload->peak_claimed =
        most_claimed_at_once(spans, workload->spans.count, input->now - CAP_SPAN);
    workload->reaches_cap = workload->peak_claimed >= workload->row->cap;
    if (workload->reaches_cap)
        workload->near_cap_since = first_claimed_at_once(spans, workload->spans.count,
                                                         ceil(NEAR_CAP * workload->row->cap));
    free(spans);
}

static void measure_backlog(const ForecastInput *input, QueueLoad *queue, Workload *workload)
{
    ActorLoadRow *row = workload->row;
    if (workload->backlog.count > 0)
        row->oldest_at = workload->backlog.oldest;
    row->oldest_s = seconds_between(row->oldest_at, input->now);
    /* Even a healthy queue has a few jobs due between two claims. */
    double between_claims = DEFAULT_SLOTS * queue->row->live_workers + row->arrivals_per_s;
    workload->is_backlogged = row->oldest_s > CLAIM_WITHIN_S || row->backlog > between_claims;
    note_claims(input, workload);
    queue->last_claim_at = instant_later(queue->last_claim_at, row->last_claim_at);
    if (workload->is_backlogged)
        row->backlog_since =
            charted_start(input, row, backlog_start(input, workload), between_claims);
    if (workload->is_backlogged || !isnan(queue->row->queue_cap))
        measure_peak(input, workload);
    bool has_other_limit = workload->reaches_cap || row->held_back > 0 ||
                           workload->awaiting_identity > 0 || row->is_passed_over == FLAG_YES;
    bool waits_now = workload->is_backlogged && row->oldest_s > 1 && !has_other_limit;
    bool waited = workload->had_long_waits && isnan(row->cap) && workload->with_identity == 0;
    queue->is_backlogged |= workload->is_backlogged;
    queue->is_crowded |= waits_now || waited;
}

void measure_backlogs(const ForecastInput *input, QueueLoad *queue)
{
    EACH (Workload *const, workload, queue->workloads)
        measure_backlog(input, queue, *workload);
}
