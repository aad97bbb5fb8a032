/* Actors, and the jobs that are running now. */
#include "analysis/steps.h"

#include <math.h>
#include <string.h>

enum { LISTED_JOBS_PER_QUEUE = 10, LISTED_JOBS_PER_WORKER = 5 };

void build_actor_settings(Builder *builder)
{
    EACH (const ActorFact, fact, builder->facts->actors) {
        ActorRow *actor = actor_row(builder, fact->actor);
        QueueRow *queue = queue_row(builder, fact->queue);
        QueueNotes *notes = obtain_queue_notes(builder, fact->queue);
        actor->row.memberships = IN_ACTOR_BACKLOG;
        actor->row.queue = queue->row.key;
        actor->max_concurrent = fact->max_concurrent;
        actor->max_pending = fact->max_pending;
        notes->routed_actors++;
        if (isnan(fact->max_concurrent))
            notes->uncapped_actors++;
        else if (isnan(queue->actor_capacity))
            queue->actor_capacity = fact->max_concurrent;
        else
            queue->actor_capacity += fact->max_concurrent;
    }
}

static int compare_oldest_first(const void *a, const void *b)
{
    const RunningJob *left = *(const RunningJob *const *)a;
    const RunningJob *right = *(const RunningJob *const *)b;
    if (left->started_at != right->started_at)
        return left->started_at < right->started_at ? -1 : 1;
    return strcmp(left->id, right->id);
}

static bool is_among_first(Map *counts, const char *key, int wanted)
{
    return key && ++*(int *)map_obtain_text(counts, key, sizeof(int)) <= wanted;
}

static void list_running_job(Builder *builder, const RunningJob *job)
{
    bool added = false;
    RunningRow *row = snapshot_obtain(builder->snapshot, TABLE_RUNNING, job->id, &added);
    row->job_id = row->row.key;
    row->row.queue = queue_row(builder, job->queue)->row.key;
    row->row.actor = actor_row(builder, job->actor)->row.key;
    row->worker_id = builder_keep(builder, job->worker_id);
    row->age_s = seconds_between(job->started_at, builder->now);
    row->heartbeat_age_s = seconds_between(job->heartbeat_at, builder->now);
    row->lease_left_s = seconds_between(builder->now, job->lease_expires_at);
    if (!job->cancelling && seconds_between(job->lease_expires_at, builder->facts->heard_at) > 0) {
        row->row.mark = "EXPIRED";
        row->row.severity = SEVERITY_WARNING;
    }
}

static void list_oldest_running_jobs(Builder *builder)
{
    size_t count = builder->facts->running.count;
    const RunningJob **jobs = allocate(count, sizeof(const RunningJob *));
    for (size_t i = 0; i < count; i++)
        jobs[i] = &builder->facts->running.items[i];
    qsort(jobs, count, sizeof(const RunningJob *), compare_oldest_first);
    Map by_queue = {0};
    Map by_worker = {0};
    for (size_t i = 0; i < count; i++) {
        if (jobs[i]->is_flow_root)
            continue;
        bool for_queue = is_among_first(&by_queue, jobs[i]->queue, LISTED_JOBS_PER_QUEUE);
        if (is_among_first(&by_worker, jobs[i]->worker_id, LISTED_JOBS_PER_WORKER) || for_queue)
            list_running_job(builder, jobs[i]);
    }
    map_free(&by_queue);
    map_free(&by_worker);
    free(jobs);
}

void build_running(Builder *builder)
{
    EACH (const RunningJob, job, builder->facts->running) {
        QueueRow *queue = queue_row(builder, job->queue);
        ActorRow *actor = actor_row(builder, job->actor);
        actor->running++;
        if (job->is_flow_root)
            continue;
        actor->working++;
        queue->running++;
        fleet_row(builder)->running++;
        ActorNotes *notes = obtain_actor_notes(builder, job->actor);
        ARRAY_PUSH(notes->running, job);
        if (job->worker_id)
            ARRAY_PUSH(obtain_worker_notes(builder, job->worker_id)->running, job);
    }
    list_oldest_running_jobs(builder);
}

/* For an actor that no setting routes anywhere. */
static const char *likeliest_queue(Builder *builder, const ActorNotes *notes)
{
    if (notes->waiting.count > 0)
        return job_count_main_queue(&notes->waiting);
    if (notes->running.count > 0)
        return queue_row(builder, (*ARRAY_LAST(notes->running))->queue)->row.key;
    return job_count_main_queue(&notes->recent_failures);
}

void finish_actors(Builder *builder)
{
    EACH_ROW (ActorRow, actor, builder->snapshot, TABLE_ACTORS) {
        const ActorNotes *notes = actor_notes(builder, actor->row.key);
        /* Its armed jobs of that time are not known. */
        if (builder->facts->is_past)
            actor->backlog = NAN;
        double cap = isnan(actor->max_concurrent) ? 0 : actor->max_concurrent;
        double free_slots = cap < actor->running ? 0 : cap - actor->running;
        actor->saturation = ratio_of(actor->running, actor->max_concurrent);
        actor->unservable_backlog = actor_is_configured(actor) ? actor->backlog - free_slots : NAN;
        actor->oldest_due_age_s =
            notes->due.count > 0 ? seconds_between(notes->due.oldest, builder->now) : NAN;
        if (!actor_is_configured(actor)) {
            actor->row.queue = likeliest_queue(builder, notes);
            actor->no_saturation_reason = builder_has(builder, NEEDS(ACTORS)) ? "no config" : NULL;
        } else if (isnan(actor->max_concurrent)) {
            actor->no_saturation_reason = "uncapped";
        } else if (actor_is_paused(actor)) {
            actor->no_saturation_reason = "paused";
        }
    }
}
