#include "analysis/builder.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

void job_count_add(JobCount *counted, double count, Instant time)
{
    counted->oldest = counted->count > 0 ? instant_earlier(counted->oldest, time) : time;
    counted->count += count;
}

void job_count_add_from(const Builder *builder, JobCount *counted, const char *queue, double count,
                        Instant time)
{
    job_count_add(counted, count, time);
    Share **share = &counted->by_queue;
    while (*share && strcmp((*share)->queue, queue) != 0)
        share = &(*share)->next;
    if (!*share) {
        *share = arena_allocate(&builder->snapshot->arena, sizeof **share);
        **share = (Share){.queue = builder_keep(builder, queue)};
    }
    (*share)->count += count;
}

const char *job_count_main_queue(const JobCount *counted)
{
    const Share *largest = counted->by_queue;
    for (const Share *share = largest; share; share = share->next)
        if (share->count > largest->count ||
            (share->count == largest->count && strcmp(share->queue, largest->queue) < 0))
            largest = share;
    return largest ? largest->queue : NULL;
}

bool builder_has(const Builder *builder, Parts parts)
{
    return (builder->missing & parts) == 0;
}

double builder_zero(const Builder *builder, Parts parts)
{
    return builder_has(builder, parts) ? 0 : NAN;
}

const char *builder_keep(const Builder *builder, const char *text)
{
    return arena_string(&builder->snapshot->arena, text);
}

Trend builder_trend(Builder *builder, const float *values, size_t count)
{
    size_t size = count * sizeof *values;
    return (Trend){memcpy(arena_allocate(&builder->snapshot->arena, size), values, size), count};
}

double ratio_of(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : NAN;
}

QueueNotes *obtain_queue_notes(Builder *builder, const char *queue)
{
    return map_obtain_text(&builder->queue_notes, queue, sizeof(QueueNotes));
}

ActorNotes *obtain_actor_notes(Builder *builder, const char *actor)
{
    ActorNotes *notes = map_obtain_text(&builder->actor_notes, actor, sizeof *notes);
    if (!notes->baseline)
        notes->baseline = actor_baseline(builder, actor);
    return notes;
}

WorkerNotes *obtain_worker_notes(Builder *builder, const char *id)
{
    return map_obtain_text(&builder->worker_notes, id, sizeof(WorkerNotes));
}

const QueueNotes *queue_notes(const Builder *builder, const char *queue)
{
    static const QueueNotes none;
    const QueueNotes *notes = map_find_text(&builder->queue_notes, queue);
    return notes ? notes : &none;
}

const ActorNotes *actor_notes(const Builder *builder, const char *actor)
{
    static const ActorNotes none;
    const ActorNotes *notes = map_find_text(&builder->actor_notes, actor);
    return notes ? notes : &none;
}

const WorkerNotes *worker_notes(const Builder *builder, const char *id)
{
    static const WorkerNotes none;
    const WorkerNotes *notes = map_find_text(&builder->worker_notes, id);
    return notes ? notes : &none;
}

FleetRow *fleet_row(Builder *builder)
{
    return snapshot_find(builder->snapshot, TABLE_FLEET, "");
}

QueueRow *queue_row(Builder *builder, const char *queue)
{
    bool added = false;
    QueueRow *row = snapshot_obtain(builder->snapshot, TABLE_QUEUES, queue, &added);
    if (added) {
        row->row.queue = row->row.key;
        row->depth = row->scheduled_depth = builder_zero(builder, NEEDS(WAITING));
        row->running = builder_zero(builder, NEEDS(RUNNING));
        row->live_workers = builder_zero(builder, NEEDS(WORKERS));
        row->terminalisations = row->finished_work =
            builder->facts->errors[PART_FINISHED] ? NAN : 0;
        row->actor_capacity = row->queue_cap = row->clean_p95_wait_s = NAN;
        row->oldest_due_at = row->wave_min_scheduled_at = row->wave_max_scheduled_at = INSTANT_NONE;
    }
    return row;
}

ActorRow *actor_row(Builder *builder, const char *actor)
{
    bool added = false;
    ActorRow *row = snapshot_obtain(builder->snapshot, TABLE_ACTORS, actor, &added);
    if (added) {
        obtain_actor_notes(builder, actor);
        row->row.actor = row->row.key;
        row->backlog = row->due = builder_zero(builder, NEEDS(WAITING));
        row->running = row->working = builder_zero(builder, NEEDS(RUNNING));
        row->max_concurrent = NAN;
    }
    return row;
}

bool actor_is_configured(const ActorRow *actor)
{
    return actor->row.memberships & IN_ACTOR_BACKLOG;
}

bool actor_is_paused(const ActorRow *actor)
{
    return actor->max_concurrent <= 0;
}

bool actor_is_at_cap(const ActorRow *actor)
{
    return actor->max_concurrent > 0 && actor->working >= actor->max_concurrent;
}

double slots_of_worker(const Policy *policy, const WorkerFact *worker)
{
    double slots = worker->slots;
    for (size_t i = 0; !(slots >= 1) && i < worker->queues.count; i++)
        slots = floor(policy_value_for(policy, &worker_slots, worker->queues.items[i], NULL));
    return slots >= 1 ? slots : NAN;
}

bool worker_has_never_beaten(const WorkerRow *worker)
{
    return fabs(seconds_between(worker->started_at, worker->last_seen_at)) < 1;
}

Totals *hour_totals(const Builder *builder, const char *actor)
{
    return tally_find(&builder->last_hour, "", actor);
}

const Baseline *actor_baseline(const Builder *builder, const char *actor)
{
    return baseline_of_actor(builder->baselines, actor);
}

const WorkerRow *worker_of_attempt(const Builder *builder, const Attempt *attempt)
{
    const WorkerNotes **worker =
        map_find(&builder->workers_by_hash, &attempt->work.worker, sizeof attempt->work.worker);
    return worker ? (*worker)->row : NULL;
}

bool attempt_has_expired(const Attempt *attempt)
{
    return !attempt->work.worker && text_equal(attempt->error_class, EXPIRED_ERROR);
}

static int compare_oldest_first(const void *a, const void *b)
{
    return compare_attempts(*(const Attempt *const *)a, *(const Attempt *const *)b);
}

void order_attempts(const Attempt **attempts, size_t count)
{
    if (count > 1)
        qsort(attempts, count, sizeof(Attempt *), compare_oldest_first);
}

void builder_free_notes(Builder *builder)
{
    EACH (const MapEntry, entry, builder->actor_notes.entries) {
        ActorNotes *notes = entry->record;
        ARRAY_FREE(notes->running);
        ARRAY_FREE(notes->tries);
        ARRAY_FREE(notes->groups);
        ARRAY_FREE(notes->loads);
    }
    EACH (const MapEntry, entry, builder->worker_notes.entries)
        ARRAY_FREE(((WorkerNotes *)entry->record)->running);
    tally_free(&builder->last_hour);
    map_free(&builder->worker_notes);
    map_free(&builder->workers_by_hash);
    map_free(&builder->old_stillborn);
    map_free(&builder->queue_notes);
    map_free(&builder->actor_notes);
    map_free(&builder->oldest_open_fires);
}
