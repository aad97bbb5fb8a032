#include "rules/known_workers.h"

/* TaskQ sweeps a row after 60 s of silence. A clean shutdown is silent for at most 50. */
#define SWEPT_AFTER_S 55
#define OVERDUE_S 15
#define REMEMBER_FOR HOUR
enum { MOST_DEPARTED = 2000 };

static KnownWorker *keep(Map *workers, KnownWorker worker)
{
    KnownWorker *kept = map_obtain_text(workers, worker.id, sizeof *kept);
    worker.id = arena_string(&workers->arena, worker.id);
    worker.hostname = arena_string(&workers->arena, worker.hostname);
    worker.queues = arena_string(&workers->arena, worker.queues);
    worker.first_queue = arena_string(&workers->arena, worker.first_queue);
    *kept = worker;
    return kept;
}

static Map list_workers(const Facts *facts)
{
    Map workers = {0};
    Buffer queues = {0};
    EACH (const WorkerFact, fact, facts->workers) {
        buffer_truncate(&queues, 0);
        EACH (const char *const, queue, fact->queues)
            if (*queue)
                buffer_join(&queues, ", ", *queue);
        keep(&workers,
             (KnownWorker){
                 .id = fact->id,
                 .hostname = fact->hostname,
                 .pid = fact->pid,
                 .queues = queues.size ? queues.bytes : "no queue",
                 .first_queue = fact->queues.count > 0 ? fact->queues.items[0] : NULL,
                 .started_at = fact->started_at,
                 .left_at = INSTANT_NONE,
                 .last_seen_at = fact->last_seen_at,
                 .was_overdue = seconds_between(fact->last_seen_at, facts->heard_at) > OVERDUE_S,
             });
    }
    buffer_free(&queues);
    EACH (const RunningJob, job, facts->running) {
        KnownWorker *worker = map_find_text(&workers, job->worker_id);
        if (worker)
            worker->jobs++;
    }
    return workers;
}

void known_workers_update(KnownWorkers *known_workers, const Facts *facts, MoveListener *listener,
                          void *context)
{
    Map workers = list_workers(facts);
    size_t present = workers.entries.count;
    EACH (const MapEntry, entry, known_workers->workers.entries) {
        KnownWorker *worker = entry->record;
        if (map_find_text(&workers, entry->key))
            continue;
        if (worker->left_at == INSTANT_NONE) {
            worker->left_at = facts->now;
            worker->died = worker->was_overdue &&
                           seconds_between(worker->last_seen_at, facts->heard_at) > SWEPT_AFTER_S;
            listener(worker, worker->died ? WORKER_DIED : WORKER_LEFT, context);
        }
        if (worker->left_at > facts->now - REMEMBER_FOR &&
            workers.entries.count < present + MOST_DEPARTED)
            keep(&workers, *worker);
    }
    for (size_t i = 0; known_workers->has_begun && i < present; i++) {
        const KnownWorker *before = known_workers_find(known_workers, workers.entries.items[i].key);
        if (!before || before->left_at != INSTANT_NONE)
            listener(workers.entries.items[i].record, WORKER_JOINED, context);
    }
    map_free(&known_workers->workers);
    *known_workers = (KnownWorkers){.workers = workers, .has_begun = true};
}

const KnownWorker *known_workers_find(const KnownWorkers *known_workers, const char *id)
{
    return map_find_text(&known_workers->workers, id);
}

void known_workers_free(KnownWorkers *known_workers)
{
    map_free(&known_workers->workers);
    *known_workers = (KnownWorkers){0};
}
