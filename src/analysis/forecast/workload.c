/* Sorts the waiting jobs, the running ones and the recent attempts into workloads. */
#include "analysis/forecast/workload.h"

#include <math.h>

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
    const void *key[] = {queue, actor};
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
    *workload = (Workload){.actor = actor, .row = row, .near_cap_since = INSTANT_NONE};
    ARRAY_PUSH(queue->workloads, workload);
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
    job_count_add(&queue->paused, group->count, group->first_scheduled_at);
    queue->paused_actor = actor->row.key;
}

static void add_backlog(ForecastInput *input, Workload *workload, const WaitingGroup *group)
{
    ARRAY_PUSH(workload->backlog, group);
    workload->row->backlog += group->count;
    workload->due += group->state == WAITING_DUE ? group->count : 0;
    workload->keyed += group->has_identity ? group->count : 0;
    workload->awaiting_identity += group->identity_is_running ? group->count : 0;
    if (!delay_is_throttle(group->delay)) {
        job_count_add(&workload->waiting, group->count, group->first_scheduled_at);
        return;
    }
    job_count_add(&workload->waiting, group->count, group->first_created_at);
    workload->row->held_back += group->count;
    workload->holder = group->delay;
    if (!workload->row->bucket)
        workload->row->bucket = builder_keep(input->builder, group->bucket);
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
    Workload *workload = workload_of(input, group->queue, actor, group->routed);
    if (is_backlog) {
        add_backlog(input, workload, group);
    } else if (group->delay == DELAY_NONE && instant_is_finite(group->first_scheduled_at)) {
        ARRAY_PUSH(workload->armed, group);
        workload->armed_soon += group->first_scheduled_at < input->now + DAY ? group->count : 0;
    }
}

/* A retry has moved the job's time past this attempt, whose own wait is then lost. */
static Span span_of(Instant created_at, Instant scheduled_at, Instant claimed_at)
{
    bool waited = instant_is_finite(scheduled_at) && scheduled_at < claimed_at;
    return (Span){.created_at = created_at,
                  .due_at = waited ? scheduled_at : claimed_at,
                  .claimed_at = claimed_at,
                  .began_at = claimed_at,
                  .ended_at = INSTANT_FUTURE,
                  .is_try = true};
}

static void add_running(ForecastInput *input, const RunningJob *job, const Map *hashes)
{
    if (job->is_flow_root || !instant_is_finite(job->started_at))
        return;
    const int64_t *hash = map_find_text(hashes, job->worker_id);
    Workload *workload =
        workload_of(input, job->queue, actor_row(input->builder, job->actor), job->routed);
    Span span = span_of(job->created_at, job->scheduled_at, MIN(job->started_at, input->now));
    span.worker = hash ? *hash : 0;
    ARRAY_PUSH(workload->spans, span);
    workload->row->running++;
}

static void add_attempt(ForecastInput *input, const Attempt *attempt)
{
    const ActorRow *actor = snapshot_find(input->builder->snapshot, TABLE_ACTORS, attempt->actor);
    /* A sweep and a reclaim end attempts too, but say nothing of how fast the workers go. */
    if (!actor || !attempt->queue || attempt->count > 1 || attempt->ending == ENDED_CRASHED ||
        attempt->finished_at < input->now - RECENT_SPAN || attempt->finished_at > input->now ||
        !instant_is_finite(attempt->work.started_at))
        return;
    Span span = span_of(attempt->created_at, attempt->scheduled_at,
                        MIN(attempt->work.started_at, attempt->finished_at));
    /* TaskQ 0.2.2 backdates the end of a transactional actor's job. */
    span.ended_at = CLAMP(span.claimed_at + attempt->work.busy_ms * (SECOND / 1000),
                          attempt->finished_at, input->now);
    span.worker = attempt->work.worker;
    span.is_try = attempt->ending != ENDED_DENIED;
    span.succeeded = attempt->ending == ENDED_SUCCEEDED;
    Workload *workload = workload_of(input, attempt->queue, actor, attempt->routed);
    ARRAY_PUSH(workload->spans, span);
}

ForecastInput forecast_input_gather(Builder *builder)
{
    const Facts *facts = builder->facts;
    ForecastInput input = {
        .builder = builder, .now = builder->now, .prefetches = facts->source.is_old_release};
    EACH (const WaitingGroup, group, facts->waiting)
        add_waiting(&input, group);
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
static Peak find_peak(Span *const *spans, size_t count, Instant since, double enough)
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

double most_held_at_once(Span *const *spans, size_t count, Instant since)
{
    return find_peak(spans, count, since, INFINITY).jobs;
}

Instant first_holding(Span *const *spans, size_t count, double jobs)
{
    Peak peak = find_peak(spans, count, INSTANT_PAST, jobs);
    return peak.jobs >= jobs ? peak.at : INSTANT_NONE;
}

void forecast_input_free(ForecastInput *input)
{
    EACH (const MapEntry, entry, input->workloads.entries) {
        Workload *workload = entry->record;
        ARRAY_FREE(workload->backlog);
        ARRAY_FREE(workload->armed);
        ARRAY_FREE(workload->spans);
    }
    EACH (const MapEntry, entry, input->queues.entries) {
        QueueLoad *queue = entry->record;
        ARRAY_FREE(queue->workloads);
        ARRAY_FREE(queue->recent_starts);
    }
    EACH (const MapEntry, entry, input->worker_loads.entries)
        ARRAY_FREE(((WorkerLoad *)entry->record)->spans);
    map_free(&input->workloads);
    map_free(&input->queues);
    map_free(&input->worker_loads);
}
