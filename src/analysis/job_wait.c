#include "analysis/job_wait.h"

#include <math.h>

#include "analysis/builder.h"
#include "analysis/forecast/outlook.h"
#include "analysis/forecast/workload.h"
#include "base/format.h"
#include "base/text.h"

/* A full worker looks for room this often, and then claims that many jobs at once. */
#define CLAIM_GAP_S 0.1

typedef struct {
    JobRow *job;
    const JobPlace *place;
    Instant now;
    const Snapshot *fleet;
    const CapacityRow *queue; /* these are NULL where the fleet's snapshot has none */
    const ActorLoadRow *load;
    Buffer reasons;
} Wait;

/* Seconds from now. What is not known is NAN, and what may never come is infinite. */
typedef struct {
    double low_s;
    double likely_s;
    double high_s;
} Estimate;

static const Estimate UNKNOWN = {NAN, NAN, NAN};

/* The first reason gives the job its word. */
PRINTF_LIKE(3) static void add_reason(Wait *wait, const char *word, const char *format, ...)
{
    if (wait->reasons.size == 0)
        wait->job->waiting_for = word;
    else
        buffer_add(&wait->reasons, "; ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&wait->reasons, format, arguments);
    va_end(arguments);
}

static bool knows(const Wait *wait, Parts parts)
{
    return wait->fleet && !(snapshot_missing(wait->fleet) & parts);
}

static void note_own_obstacles(Wait *wait)
{
    const JobRow *job = wait->job;
    const char *reason = wait->place->blocking_reason;
    if (job->schedule_to_close != INSTANT_NONE &&
        job->schedule_to_close <= MAX(wait->now, job->scheduled_at))
        add_reason(wait, "deadline", "its deadline comes first, so it will fail without running");
    if (wait->place->is_on_hold)
        add_reason(wait, "workflow_hold", "its workflow holds it until someone releases it");
    if (job->deps_pending > 0 && (!reason || text_equal(reason, "join")))
        add_reason(wait, "workflow_join", "it waits for %s of its workflow",
                   format_quantity(job->deps_pending, "earlier step").text);
    else if (job->deps_pending > 0)
        add_reason(wait, "workflow_join", "its workflow blocks it, with the reason %s", reason);
}

static void note_fleet_obstacles(Wait *wait)
{
    const JobRow *job = wait->job;
    const char *name = wait->place->queue;
    const ActorRow *actor = snapshot_find(wait->fleet, TABLE_ACTORS, job->row.actor);
    const QueueRow *queue = snapshot_find(wait->fleet, TABLE_QUEUES, name);
    if (actor && knows(wait, NEEDS(ACTORS)) && !actor_is_configured(actor))
        add_reason(wait, "unconfigured_actor", "actor %s has no actor_config row, so it never runs",
                   job->row.actor);
    if (actor && actor_is_paused(actor))
        add_reason(wait, "paused", "actor %s is paused by a cap of 0", job->row.actor);
    if (queue && queue->live_workers == 0)
        add_reason(wait, "no_worker", "no live worker serves queue %s", name);
    else if (queue && job->step_key && queue->runs_steps == FLAG_NO)
        add_reason(wait, "no_worker", "no worker of queue %s runs workflows", name);
    const char *leader = snapshot_fleet(wait->fleet)->leader_state;
    if (text_equal(job->status, "scheduled") && leader && !text_equal(leader, "ok"))
        add_reason(wait, "no_leader", "only a leader makes it pending, and none is live");
}

static void note_idle_workers(Wait *wait)
{
    EACH_ROW (const FindingRow, finding, wait->fleet, TABLE_FINDINGS)
        if (text_equal(finding->kind, "not_claiming") &&
            text_equal(finding->row.queue, wait->place->queue))
            add_reason(wait, "not_claiming",
                       "the workers of queue %s have free slots, and do not claim it",
                       wait->place->queue);
}

static bool is_throttled(const Wait *wait)
{
    Limit limit = wait->load ? limit_named(wait->load->limit) : LIMIT_UNKNOWN;
    bool was_denied = wait->job->awaiting || wait->job->rate_limit_blocked_count > 0;
    if (limit == LIMIT_RATE_LIMIT)
        return was_denied || wait->job->scheduled_at <= wait->now;
    return limit == LIMIT_RESERVATION && was_denied;
}

static void note_delay(Wait *wait)
{
    const JobRow *job = wait->job;
    Label left = format_duration(seconds_between(wait->now, job->scheduled_at));
    if (!instant_is_finite(job->scheduled_at))
        add_reason(wait, "not_due", "it has no due time");
    else if (job->error_class)
        add_reason(wait, "retry", "it failed with %s, and is retried in %s", job->error_class,
                   left.text);
    else if (job->awaiting || job->rate_limit_blocked_count > job->snooze_count)
        add_reason(wait, "rate_limit", "%s has put it off for %s more",
                   job->awaiting ? job->awaiting : "a rate limit", left.text);
    else
        add_reason(wait, "not_due", "it is not due for %s", left.text);
}

static void note_limit(Wait *wait, Limit limit)
{
    const ActorLoadRow *load = wait->load;
    const char *word = limit_names[limit];
    const char *bucket = load->bucket ? load->bucket : load->row.actor;
    if (limit == LIMIT_NONE)
        add_reason(wait, "next_claim", "nothing holds it but the time to a worker's next claim");
    else if (limit == LIMIT_WORKERS)
        add_reason(wait, word, "the workers of queue %s are full", load->row.queue);
    else if (limit == LIMIT_ACTOR_CAP)
        add_reason(wait, word, "actor %s is at its cap of %.0f", load->row.actor, load->cap);
    else if (limit == LIMIT_QUEUE_CAP)
        add_reason(wait, word, "queue %s is at its cap of %.0f", load->row.queue,
                   wait->queue->queue_cap);
    else if (limit == LIMIT_RATE_LIMIT)
        add_reason(wait, word, "rate limit %s lets only some of its actor's jobs start", bucket);
    else if (limit == LIMIT_RESERVATION)
        add_reason(wait, word, "reservation %s has no free slot", bucket);
    if (load->is_passed_over == FLAG_YES)
        add_reason(wait, "passed_over", "workers claim newer jobs before its actor's oldest");
}

/* The forecast names no limit until jobs have waited out a poll, but the slots may be full already.
 */
static Limit limit_without_backlog(const Wait *wait)
{
    const CapacityRow *queue = wait->queue;
    if (actor_is_at_cap(snapshot_find(wait->fleet, TABLE_ACTORS, wait->load->row.actor)))
        return LIMIT_ACTOR_CAP;
    double claims_per_slot = queue->prefetches == FLAG_YES ? 2 : 1;
    if (queue->jobs_held >= queue->workers * queue->slots_per_worker * claims_per_slot)
        return LIMIT_WORKERS;
    return LIMIT_NONE;
}

static bool shares_slots(const ActorLoadRow *load)
{
    Limit limit = limit_named(load->limit);
    return limit == LIMIT_WORKERS || limit == LIMIT_QUEUE_CAP;
}

/*
 * Another actor's jobs that go first. Actors take turns within one claim. So where a claim has room
 * for only one job, they go by priority and age instead.
 */
static double rivals_ahead(const Wait *wait, const ActorLoadRow *load, bool by_turns)
{
    const ActorJobs *jobs = NULL;
    EACH (const ActorJobs, other, wait->place->others)
        jobs = text_equal(other->actor, load->row.actor) ? other : jobs;
    if (!jobs || !shares_slots(wait->load) ||
        !(shares_slots(load) || load->backlog_since == INSTANT_NONE))
        return 0;
    double turn = wait->place->own.earlier;
    return by_turns ? fmin(jobs->due, turn + (jobs->earlier > turn)) : jobs->earlier;
}

/* A load as if only the jobs ahead of this one waited, and only those that overtake it came. */
static ActorLoadRow load_ahead(const Wait *wait, const ActorLoadRow *load, bool by_turns)
{
    const JobPlace *place = wait->place;
    ActorLoadRow ahead = *load;
    double kept = 1;
    if (load == wait->load) {
        ahead.backlog = place->own.earlier + 1;
        kept = place->newer > 0 ? place->overtaking / place->newer : 0;
        if (load->is_passed_over == FLAG_YES && load->oldest_at == wait->job->scheduled_at)
            kept = 1;
    } else {
        ahead.backlog = rivals_ahead(wait, load, by_turns);
        if (shares_slots(load))
            kept = (by_turns && ahead.backlog < place->own.earlier) ||
                   wait->load->is_passed_over == FLAG_YES;
        else if (load->backlog_since != INSTANT_NONE)
            ahead.arrivals_per_s = load->departures_per_s;
    }
    ahead.arrivals_per_s *= kept;
    ahead.arrivals_error *= kept;
    return ahead;
}

static double seconds_to_start(const Scenario *scenario, size_t own, double z_score)
{
    const Constraint constraints[] = {constraint_of_workers(scenario),
                                      constraint_of_queue_cap(scenario),
                                      constraint_of_actor(scenario, own)};
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(constraints); i++) {
        double own_s = scenario_in_waves(scenario, &constraints[i], z_score);
        seconds = isnan(own_s) || own_s > seconds ? own_s : seconds;
    }
    return seconds;
}

static Estimate estimate_in_order(const Wait *wait, bool by_turns, double *jobs_ahead)
{
    ARRAY(ActorLoadRow) loads = {0};
    size_t own = 0;
    EACH (const MapEntry, entry, wait->fleet->tables[TABLE_ACTOR_LOADS].by_key.entries) {
        const ActorLoadRow *load = entry->record;
        own = load == wait->load ? loads.count : own;
        if (text_equal(load->row.queue, wait->place->queue))
            ARRAY_PUSH(loads, load_ahead(wait, load, by_turns));
    }
    ActorLoadRow **items = allocate(loads.count, sizeof(ActorLoadRow *));
    *jobs_ahead = -1;
    for (size_t i = 0; i < loads.count; i++) {
        items[i] = &loads.items[i];
        *jobs_ahead += items[i]->backlog;
    }
    Scenario scenario = scenario_of(wait->queue, (ActorLoads){items, loads.count});
    double likely_s = seconds_to_start(&scenario, own, 0);
    /* The time for n jobs that end at random has a standard deviation of 1/sqrt(n) of it. */
    double chance_s = likely_s / sqrt(*jobs_ahead + 1);
    double sooner_s = likely_s - seconds_to_start(&scenario, own, -RANGE_Z_SCORE);
    double later_s = seconds_to_start(&scenario, own, RANGE_Z_SCORE) - likely_s;
    Estimate estimate = {likely_s - fmax(sooner_s, chance_s), likely_s,
                         likely_s + fmax(later_s, chance_s)};
    scenario_free(&scenario);
    free(items);
    ARRAY_FREE(loads);
    return estimate;
}

static Estimate estimate_in_line(Wait *wait)
{
    JobRow *job = wait->job;
    double by_age = 0;
    Estimate turns = estimate_in_order(wait, true, &job->jobs_ahead);
    Estimate age = estimate_in_order(wait, false, &by_age);
    if (by_age != job->jobs_ahead)
        job->jobs_ahead_by_age = by_age;
    Estimate estimate = age;
    if (wait->queue->departures_per_s * CLAIM_GAP_S > wait->queue->workers)
        estimate = (Estimate){fmin(turns.low_s, age.low_s), turns.likely_s,
                              fmax(turns.high_s, age.high_s)};
    /* Under a cap, jobs are claimed in batches, one for each cycle of its places. */
    double cycle_s =
        limit_named(wait->load->limit) == LIMIT_ACTOR_CAP ? wait->load->cap_cycle_s : 0;
    estimate.low_s -= cycle_s;
    estimate.high_s += cycle_s / 2;
    return estimate;
}

/* Jobs with one identity run one after another, and each may then wait for a poll. */
static Estimate estimate_behind_identity(const Wait *wait)
{
    double run_s = wait->load && wait->load->top_rate != 0 ? wait->load->run_time_s : NAN;
    double jobs = wait->place->same_identity;
    double poll_s = wait->queue && wait->queue->prefetches == FLAG_YES ? POLL_S : 0;
    return (Estimate){jobs * run_s / 2, (jobs + 0.5) * (run_s + poll_s / 2),
                      (jobs + 1) * (2 * run_s + poll_s)};
}

static Estimate later_of(Estimate a, Estimate b)
{
    if (isnan(a.likely_s + b.likely_s))
        return UNKNOWN;
    return (Estimate){fmax(a.low_s, b.low_s), fmax(a.likely_s, b.likely_s),
                      fmax(a.high_s, b.high_s)};
}

static Estimate explain_due(Wait *wait)
{
    const JobPlace *place = wait->place;
    Estimate estimate = {0};
    if (place->identity_holder)
        add_reason(wait, "identity", "job %s runs with the same identity key",
                   place->identity_holder);
    else if (place->same_identity > 0)
        add_reason(wait, "identity", "%s with the same identity key must run first",
                   format_quantity(place->same_identity, "job").text);
    bool has_identity = wait->reasons.size > 0;
    if (has_identity)
        estimate = estimate_behind_identity(wait);
    wait->job->jobs_ahead = has_identity ? place->same_identity : place->own.earlier;
    if (!wait->load || !wait->queue || isnan(wait->queue->slots_per_worker + place->own.earlier))
        return UNKNOWN;
    bool has_backlog = wait->load->backlog_since != INSTANT_NONE;
    Limit limit = has_backlog ? limit_named(wait->load->limit) : limit_without_backlog(wait);
    if (has_identity && (limit == LIMIT_NONE || limit == LIMIT_IDENTITY))
        return estimate;
    note_limit(wait, limit);
    if (limit == LIMIT_NONE)
        return estimate;
    if (!has_backlog || limit == LIMIT_IDENTITY || limit == LIMIT_UNKNOWN)
        return UNKNOWN;
    return later_of(estimate, estimate_in_line(wait));
}

/* If the backlog will outlast its due time, it may have to wait for all of that. */
static Estimate explain_not_due(Wait *wait)
{
    double due_s = fmax(seconds_between(wait->now, wait->job->scheduled_at), 0);
    if (!instant_is_finite(wait->job->scheduled_at) ||
        !knows(wait, NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(LEADER)))
        return UNKNOWN;
    const CapacityRow *queue = wait->queue;
    Estimate estimate = {due_s, due_s, due_s};
    if (wait->place->own.due == 0 && wait->place->others.count == 0)
        return estimate;
    if (!queue || outlook_named(queue->outlook) == OUTLOOK_CLEAR)
        return estimate;
    estimate.likely_s = isnan(queue->clears_in_s) ? NAN : fmax(due_s, queue->clears_in_s);
    estimate.high_s = isnan(queue->clears_in_high_s) ? NAN : fmax(due_s, queue->clears_in_high_s);
    return estimate;
}

/* Denied jobs come back after a delay, in no fixed order, so any of them may be next or last. */
static Estimate explain_throttled(Wait *wait)
{
    note_limit(wait, limit_named(wait->load->limit));
    double clears_s = wait->load->backlog / wait->load->top_rate;
    if (!(wait->load->top_rate > wait->load->arrivals_per_s))
        return (Estimate){0, NAN, NAN};
    double longest_s = wait->load->backlog / (wait->load->top_rate - wait->load->arrivals_per_s);
    return (Estimate){0, clears_s / 2, longest_s * (1 + RANGE_Z_SCORE * wait->load->pace_error)};
}

static Instant instant_after(Instant now, double seconds)
{
    /* No forecast holds for a century, and an Instant must. */
    return seconds < 100 * 365 * 86400.0 ? now + (Instant)(fmax(seconds, 0) * SECOND)
                                         : INSTANT_NONE;
}

static void explain(Wait *wait)
{
    JobRow *job = wait->job;
    bool is_early = !(job->scheduled_at != INSTANT_NONE && job->scheduled_at <= wait->now);
    note_own_obstacles(wait);
    if (wait->fleet)
        note_fleet_obstacles(wait);
    bool is_stopped = wait->reasons.size > 0;
    bool is_blocked = wait->place->is_on_hold || job->deps_pending > 0;
    Estimate estimate = UNKNOWN;
    if (!is_stopped && is_throttled(wait) && wait->queue) {
        estimate = explain_throttled(wait);
    } else if (is_early && !is_blocked) {
        note_delay(wait);
        estimate = is_stopped ? estimate : explain_not_due(wait);
    } else if (!is_stopped && text_equal(job->status, "scheduled")) {
        add_reason(wait, "promotion", "it is due, and waits for the leader to make it pending");
        if (seconds_between(job->scheduled_at, wait->now) < CLAIM_WITHIN_S)
            estimate = explain_not_due(wait);
    } else if (!is_stopped) {
        estimate = explain_due(wait);
    } else if (!is_blocked) {
        job->jobs_ahead = wait->place->own.earlier;
    }
    if (wait->reasons.size == 0 && wait->fleet)
        note_idle_workers(wait);
    if (wait->reasons.size == 0)
        add_reason(wait, "unknown", "the ledger does not show what holds it");
    if (isinf(estimate.likely_s))
        add_reason(wait, NULL, "at the present rates its turn does not come");
    job->should_start_at = instant_after(wait->now, estimate.likely_s);
    job->starts_earliest_at =
        instant_after(wait->now, isinf(estimate.likely_s) ? NAN : estimate.low_s);
    /* However its turn comes, a worker may first sleep out a poll. */
    job->starts_latest_at = instant_after(wait->now, estimate.high_s + CLAIM_WITHIN_S);
}

bool job_wait_needs_forecast(const Snapshot *of_job)
{
    return of_job && of_job->tables[TABLE_JOBS].rows.count > 0 &&
           ((const JobRow *)of_job->tables[TABLE_JOBS].rows.items[0])->place;
}

Snapshot *job_wait_explain(Snapshot *of_job, const Snapshot *fleet)
{
    if (!job_wait_needs_forecast(of_job))
        return snapshot_retain(of_job);
    const JobRow *read = (const JobRow *)of_job->tables[TABLE_JOBS].rows.items[0];
    Snapshot *explained = snapshot_without(of_job, TABLE_JOBS);
    bool added = false;
    Wait wait = {.job = snapshot_obtain(explained, TABLE_JOBS, read->id, &added),
                 .place = read->place,
                 .now = of_job->taken_at,
                 .fleet = fleet};
    *wait.job = *read;
    wait.job->place = NULL;
    if (fleet) {
        const char *key = arena_printf(&explained->arena, "%s" KEY_SEPARATOR "%s",
                                       read->place->queue, read->row.actor);
        wait.queue = snapshot_find(fleet, TABLE_CAPACITY, read->place->queue);
        wait.load = snapshot_find(fleet, TABLE_ACTOR_LOADS, key);
    }
    explain(&wait);
    wait.job->why_waiting = arena_string(&explained->arena, wait.reasons.bytes);
    buffer_free(&wait.reasons);
    return explained;
}
