/* Sorts the waiting jobs, the running ones and the recent attempts into workloads. */
#include "analysis/forecast/workload.h"

#include <math.h>

#include "base/text.h"

QueueLoad *queue_load_of(ForecastInput *input, const char *name)
{
    QueueLoad *queue = map_obtain_text(&input->queues, name, sizeof *queue);
    if (!queue->row)
        *queue = (QueueLoad){.row = queue_row(input->builder, name), .last_claim_at = INSTANT_NONE};
    return queue;
}

static Workload *workload_of(ForecastInput *input, const char *name, const ActorRow *actor,
                             bool routed)
{
    QueueLoad *queue = queue_load_of(input, claim_queue(actor, name, routed));
    const void *key[] = {queue, actor->row.key};
    Workload *workload = map_obtain(&input->workloads, key, sizeof key, sizeof *workload);
    if (workload->row)
        return workload;
    bool added = false;
    const char *const names[3] = {queue->row->row.key, actor->row.key};
    ActorLoadRow *row =
        snapshot_obtain_joined(input->builder->snapshot, TABLE_ACTOR_LOADS, names, &added);
    row->row.queue = names[0];
    row->row.actor = names[1];
    row->backlog = row->held_back = row->running = 0;
    row->cap = actor->max_concurrent;
    *workload = (Workload){.actor = actor,
                           .row = row,
                           .arrivals = counts_of_recent_span(),
                           .near_cap_since = INSTANT_NONE,
                           .changed_at = INSTANT_NONE};
    ARRAY_PUSH(queue->workloads, workload);
    ActorNotes *notes = obtain_actor_notes(input->builder, actor->row.key);
    ARRAY_PUSH(notes->loads, row);
    workload->baseline = notes->baseline;
    return workload;
}

static bool can_run(const ForecastInput *input, const ActorRow *actor)
{
    return !actor_is_paused(actor) &&
           (actor_is_configured(actor) || !builder_has(input->builder, NEEDS(ACTORS)));
}

static void add_unrunnable(ForecastInput *input, const WaitingGroup *group, const ActorRow *actor)
{
    QueueLoad *queue = queue_load_of(input, claim_queue(actor, group->queue, group->routed));
    if (!actor_is_paused(actor)) {
        queue->unconfigured += group->count;
        return;
    }
    queue->paused += group->count;
    queue->paused_actor = actor->row.key;
}

/* Each turn of a throttled job rewrites the time at which it is due, so it counts from its
 * creation. */
static void add_backlog(ForecastInput *input, Workload *workload, const WaitingGroup *group)
{
    bool is_throttled = delay_is_throttle(group->delay);
    workload->row->backlog += group->count;
    workload->due += group->state == WAITING_DUE ? group->count : 0;
    workload->with_identity += group->has_identity ? group->count : 0;
    workload->awaiting_identity += group->identity_is_running ? group->count : 0;
    if (!is_throttled) {
        job_count_add(&workload->backlog, group->count, group->first_scheduled_at);
        counts_add(&workload->arrivals, seconds_between(group->last_scheduled_at, input->now),
                   group->count);
        return;
    }
    job_count_add(&workload->backlog, group->count, group->first_created_at);
    counts_add(&workload->arrivals, seconds_between(group->first_created_at, input->now),
               group->count);
    workload->row->held_back += group->count;
    workload->throttle = group->delay;
    if (!workload->row->bucket)
        workload->row->bucket = builder_keep(input->builder, group->bucket);
}

/* So few jobs ahead can be no overload, however long each runs. */
static bool all_would_start_at_once(const QueueRow *queue, const ActorRow *actor)
{
    return fmax(queue->scheduled_depth, actor->backlog) <=
               fmin(queue->live_workers, queue->queue_cap) &&
           !(actor->backlog > actor->max_concurrent);
}

static void add_waiting(ForecastInput *input, const WaitingGroup *group)
{
    const ActorRow *actor = actor_row(input->builder, group->actor);
    bool is_backlog = group->state == WAITING_DUE || delay_is_throttle(group->delay);
    const QueueRow *queue =
        queue_row(input->builder, claim_queue(actor, group->queue, group->routed));
    if (group->delay == DELAY_BLOCKED || (group->is_step && queue->runs_steps == FLAG_NO))
        return;
    if (!can_run(input, actor)) {
        if (is_backlog)
            add_unrunnable(input, group, actor);
        return;
    }
    bool is_armed = group->state == WAITING_ARMED && instant_is_finite(group->first_scheduled_at);
    if (is_armed && group->first_scheduled_at <= input->now)
        queue_load_of(input, queue->row.key)->awaits_leader = true;
    if (!is_backlog && all_would_start_at_once(queue, actor))
        return;
    Workload *workload = workload_of(input, group->queue, actor, group->routed);
    if (is_backlog)
        add_backlog(input, workload, group);
    else if (group->delay == DELAY_NONE && group->first_scheduled_at > input->now &&
             instant_is_finite(group->last_scheduled_at))
        ARRAY_PUSH(workload->armed, group);
}

static void add_schedule(ForecastInput *input, const ScheduleFact *schedule)
{
    const ActorRow *actor = snapshot_find(input->builder->snapshot, TABLE_ACTORS, schedule->actor);
    if (schedule->enabled && seconds_between(schedule->next_fire_at, input->now) >= 0 && actor &&
        actor_is_configured(actor))
        queue_load_of(input, actor->row.queue)->awaits_leader = true;
}

/* A retry has moved the job's time past this attempt, whose own wait is then lost. */
static void add_span(const ForecastInput *input, Workload *workload, JobTimes span,
                     Instant created_at)
{
    if (workload->row->held_back > 0)
        span.due_at = created_at;
    if (!instant_is_finite(span.due_at) || span.due_at > span.claimed_at)
        span.due_at = span.claimed_at;
    span.began_at = span.claimed_at;
    counts_add(&workload->arrivals, seconds_between(span.due_at, input->now), span.is_try);
    ARRAY_PUSH(workload->spans, span);
}

static void add_running(ForecastInput *input, const RunningJob *job, const Map *hashes)
{
    if (job->is_flow_root || !instant_is_finite(job->started_at))
        return;
    const int64_t *hash = map_find_text(hashes, job->worker_id);
    Workload *workload =
        workload_of(input, job->queue, actor_row(input->builder, job->actor), job->routed);
    JobTimes span = {.due_at = job->scheduled_at,
                     .claimed_at = MIN(job->started_at, input->now),
                     .ended_at = INSTANT_FUTURE,
                     .worker = hash ? *hash : 0,
                     .is_try = true};
    add_span(input, workload, span, job->created_at);
    workload->row->running++;
}

/* NULL if its job is gone. Attempts come in long runs that share their names, and so their
 * workload. */
static Workload *workload_of_attempt(ForecastInput *input, const Attempt *attempt)
{
    const Attempt *last = input->last_attempt;
    if (last && text_equal(last->queue, attempt->queue) &&
        text_equal(last->actor, attempt->actor) && last->routed == attempt->routed)
        return input->last_workload;
    const ActorRow *actor = snapshot_find(input->builder->snapshot, TABLE_ACTORS, attempt->actor);
    input->last_attempt = attempt;
    input->last_workload =
        actor && attempt->queue ? workload_of(input, attempt->queue, actor, attempt->routed) : NULL;
    return input->last_workload;
}

static void add_attempt(ForecastInput *input, const Attempt *attempt)
{
    if (attempt->finished_at < input->now - RECENT_SPAN || attempt->finished_at > input->now ||
        !instant_is_finite(attempt->work.started_at))
        return;
    Workload *workload = workload_of_attempt(input, attempt);
    if (!workload)
        return;
    /* A job that expired had arrived, but never took a slot. */
    bool has_expired = attempt_has_expired(attempt);
    if (has_expired)
        counts_add(&workload->arrivals, seconds_between(attempt->scheduled_at, input->now),
                   attempt->count);
    /* A sweep and a reclaim end attempts too, but say nothing of how fast the workers go. */
    if (has_expired || attempt->count > 1 || attempt->ending == ENDED_CRASHED)
        return;
    JobTimes span = {.due_at = attempt->scheduled_at,
                     .claimed_at = MIN(attempt->work.started_at, attempt->finished_at),
                     .worker = attempt->work.worker,
                     .is_try = attempt->ending != ENDED_DENIED,
                     .succeeded = attempt->ending == ENDED_SUCCEEDED};
    /* TaskQ 0.2.2 backdates the end of a transactional actor's job. */
    span.ended_at = CLAMP(span.claimed_at + attempt->work.busy_ms * (SECOND / 1000),
                          attempt->finished_at, input->now);
    add_span(input, workload, span, attempt->created_at);
}

ForecastInput forecast_input_gather(Builder *builder)
{
    const Facts *facts = builder->facts;
    ForecastInput input = {.builder = builder, .now = builder->now};
    EACH (const WaitingGroup, group, facts->waiting)
        add_waiting(&input, group);
    EACH (const ScheduleFact, schedule, facts->schedules)
        add_schedule(&input, schedule);
    /* A queue's own cap is a bucket too. */
    EACH (const FullBucket, bucket, facts->full_buckets)
        EACH (const char *const, actor, bucket->actors)
            if (*actor && !text_matches("taskq:global:queue:*", bucket->name))
                *(const char **)map_obtain_text(&input.full_buckets, *actor, sizeof *actor) =
                    bucket->name;
    Map hashes = {0};
    EACH (const WorkerFact, worker, facts->workers)
        *(int64_t *)map_obtain_text(&hashes, worker->id, sizeof worker->hash) = worker->hash;
    EACH (const RunningJob, job, facts->running)
        add_running(&input, job, &hashes);
    map_free(&hashes);
    EACH (const Bucket, bucket, builder->history->streams[STREAM_RECENT].buckets)
        EACH (const Attempt, attempt, bucket->attempts)
            add_attempt(&input, attempt);
    return input;
}

typedef struct {
    double jobs;
    Instant at;
} Peak;

/* The first of the highest since an instant, or else the first that is enough. */
static Peak find_peak(JobTimes *const *spans, size_t count, Instant since, double enough)
{
    Instant *claims = allocate(2 * count, sizeof *claims);
    Instant *ends = claims + count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (spans[i]->ended_at > since) {
            claims[kept] = MAX(spans[i]->claimed_at, since);
            ends[kept++] = spans[i]->ended_at;
        }
    }
    qsort(claims, kept, sizeof *claims, compare_instants);
    qsort(ends, kept, sizeof *ends, compare_instants);
    Peak peak = {.at = INSTANT_NONE};
    for (size_t claimed = 0, ended = 0; claimed < kept && peak.jobs < enough; claimed++) {
        while (ended < claimed && ends[ended] <= claims[claimed])
            ended++;
        if ((double)(claimed + 1 - ended) > peak.jobs)
            peak = (Peak){(double)(claimed + 1 - ended), claims[claimed]};
    }
    free(claims);
    return peak;
}

double most_claimed_at_once(JobTimes *const *spans, size_t count, Instant since)
{
    return find_peak(spans, count, since, INFINITY).jobs;
}

Instant first_claimed_at_once(JobTimes *const *spans, size_t count, double jobs)
{
    Peak peak = find_peak(spans, count, INSTANT_PAST, jobs);
    return peak.jobs >= jobs ? peak.at : INSTANT_NONE;
}

double charted_value(const Timeline *hour, const ActorLoadRow *load, Curve curve, size_t step)
{
    return fminf(timeline_track(hour, load->row.queue, NULL)->values[curve][step],
                 timeline_track(hour, NULL, load->row.actor)->values[curve][step]);
}

Counts counts_of_hour(const ForecastInput *input, const char *queue, const ActorLoadRow *load,
                      Curve curve)
{
    const Timeline *hour = input->builder->history->timelines[WINDOW_1H];
    Counts counts = {.steps = MAX_RATE_STEPS, .step_s = seconds_between(0, MINUTE)};
    const float *of_queue = hour ? timeline_track(hour, queue, NULL)->values[curve] : NULL;
    const float *of_actor =
        hour && load ? timeline_track(hour, NULL, load->row.actor)->values[curve] : of_queue;
    for (size_t i = 0; hour && i < MIN(counts.steps, hour->count); i++)
        counts.counts[i] =
            fmaxf(fminf(of_queue[hour->count - 1 - i], of_actor[hour->count - 1 - i]), 0);
    return counts;
}

void forecast_input_free(ForecastInput *input)
{
    EACH (const MapEntry, entry, input->workloads.entries) {
        Workload *workload = entry->record;
        ARRAY_FREE(workload->armed);
        ARRAY_FREE(workload->spans);
    }
    EACH (const MapEntry, entry, input->queues.entries) {
        QueueLoad *queue = entry->record;
        ARRAY_FREE(queue->workloads);
        ARRAY_FREE(queue->workers);
    }
    EACH (const MapEntry, entry, input->worker_loads.entries)
        ARRAY_FREE(((WorkerLoad *)entry->record)->spans);
    map_free(&input->workloads);
    map_free(&input->queues);
    map_free(&input->full_buckets);
    map_free(&input->worker_loads);
}
