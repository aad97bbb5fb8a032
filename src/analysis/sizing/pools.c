#include "analysis/sizing/pools.h"

#include <math.h>
#include <string.h>

#include "analysis/forecast/workload.h"

/* Live workers that are alike, before they have a pool. */
typedef struct {
    WorkerKind kind;
    Texts queues;
    uint32_t index; /* in its pool */
    bool is_placed;
} FoundKind;

typedef ARRAY(FoundKind *) FoundKinds;

typedef struct {
    Demand *demand;
    const Snapshot *snapshot;
    const Policy *policy;
    Map kinds;          /* a FoundKind by its slots and queues */
    Map kinds_by_queue; /* FoundKinds */
} PoolFinder;

static bool can_serve(const WorkerRow *worker)
{
    return worker->live == FLAG_YES && worker->stillborn != FLAG_YES && worker->queues.count > 0;
}

/* As the forecast has inferred or assumed them. */
static double slots_in_queue(const Snapshot *snapshot, const char *queue)
{
    const CapacityRow *row = snapshot_find(snapshot, TABLE_CAPACITY, queue);
    return row && row->slots_per_worker >= 1 ? floor(row->slots_per_worker) : DEFAULT_SLOTS;
}

static double slots_of(const Snapshot *snapshot, const WorkerRow *worker)
{
    return worker->slots >= 1 ? worker->slots : slots_in_queue(snapshot, worker->queues.items[0]);
}

static uint64_t hash_of_kind(const Snapshot *snapshot, const WorkerRow *worker)
{
    double slots = slots_of(snapshot, worker);
    uint64_t hash = hash_bytes(0, &slots, sizeof slots);
    /* A sum does not depend on the order in which the worker lists its queues. */
    EACH (const char *const, queue, worker->queues)
        hash += *queue ? hash_bytes(0, *queue, strlen(*queue)) : 0;
    return hash;
}

static void add_worker(PoolFinder *finder, const WorkerRow *worker)
{
    uint64_t hash = hash_of_kind(finder->snapshot, worker);
    FoundKind *found = map_obtain(&finder->kinds, &hash, sizeof hash, sizeof *found);
    if (found->kind.count++ > 0)
        return;
    found->kind.slots = slots_of(finder->snapshot, worker);
    found->queues = worker->queues;
    EACH (const char *const, queue, worker->queues) {
        if (!*queue)
            continue;
        FoundKinds *kinds = map_obtain_text(&finder->kinds_by_queue, *queue, sizeof *kinds);
        if (kinds->count > 0 && *ARRAY_LAST(*kinds) == found)
            continue;
        ARRAY_PUSH(*kinds, found);
        found->kind.queue_count++;
    }
}

static WorkerPool *add_pool(Demand *demand)
{
    ARRAY_PUSH(demand->pools, arena_allocate(&demand->arena, sizeof(WorkerPool)));
    return *ARRAY_LAST(demand->pools);
}

static const QueuePlace *add_queue(const PoolFinder *finder, WorkerPool *pool, const char *name)
{
    QueuePlace *place = map_obtain_text(&finder->demand->places, name, sizeof *place);
    if (place->pool)
        return place;
    *place = (QueuePlace){pool, (uint32_t)pool->queues.count};
    const QueueRow *row = snapshot_find(finder->snapshot, TABLE_QUEUES, name);
    ARRAY_PUSH(pool->queues, (DemandQueue){.name = ARRAY_LAST(finder->demand->places.entries)->key,
                                           .objective = policy_objective(finder->policy, name),
                                           .cap = row ? row->queue_cap : NAN});
    return place;
}

static int compare_most_queues_first(const void *a, const void *b)
{
    const WorkerKind *left = &(*(FoundKind *const *)a)->kind;
    const WorkerKind *right = &(*(FoundKind *const *)b)->kind;
    if (left->queue_count != right->queue_count)
        return left->queue_count > right->queue_count ? -1 : 1;
    /* Nobody knows which workers would stay, so the smaller ones do. */
    return (left->slots > right->slots) - (left->slots < right->slots);
}

/* The pool's list of queues grows as their workers are found. */
static void gather_pool(const PoolFinder *finder, const char *first_queue)
{
    WorkerPool *pool = add_pool(finder->demand);
    add_queue(finder, pool, first_queue);
    for (size_t i = 0; i < pool->queues.count; i++) {
        FoundKinds *kinds = map_find_text(&finder->kinds_by_queue, pool->queues.items[i].name);
        qsort(kinds->items, kinds->count, sizeof(FoundKind *), compare_most_queues_first);
        EACH (FoundKind *, each, *kinds) {
            FoundKind *found = *each;
            if (!found->is_placed) {
                found->is_placed = true;
                found->index = (uint32_t)pool->kinds.count;
                ARRAY_PUSH(pool->kinds, found->kind);
                EACH (const char *const, queue, found->queues)
                    if (*queue)
                        add_queue(finder, pool, *queue);
            }
            ARRAY_PUSH(pool->queues.items[i].kinds, found->index);
        }
    }
}

void find_pools(Demand *demand, const Snapshot *snapshot, const Policy *policy)
{
    PoolFinder finder = {.demand = demand, .snapshot = snapshot, .policy = policy};
    EACH_ROW (const WorkerRow, worker, snapshot, TABLE_WORKERS)
        if (can_serve(worker))
            add_worker(&finder, worker);
    EACH (const MapEntry, entry, finder.kinds_by_queue.entries)
        if (!map_find_text(&demand->places, entry->key))
            gather_pool(&finder, entry->key);
    EACH (const MapEntry, entry, finder.kinds_by_queue.entries)
        ARRAY_FREE(*(FoundKinds *)entry->record);
    map_free(&finder.kinds_by_queue);
    map_free(&finder.kinds);
}

const QueuePlace *place_of_queue(Demand *demand, const Snapshot *snapshot, const Policy *policy,
                                 const char *name)
{
    const QueuePlace *place = map_find_text(&demand->places, name);
    if (place)
        return place;
    WorkerPool *pool = add_pool(demand);
    place = add_queue(&(PoolFinder){.demand = demand, .snapshot = snapshot, .policy = policy}, pool,
                      name);
    ARRAY_PUSH(pool->kinds,
               (WorkerKind){.slots = slots_in_queue(snapshot, name), .queue_count = 1});
    ARRAY_PUSH(pool->queues.items[0].kinds, 0);
    return place;
}

static uint64_t hash_of_cap(const char *name, double cap)
{
    return isnan(cap) ? 0 : hash_bytes(hash_bytes(0, &cap, sizeof cap), name, strlen(name));
}

uint64_t pools_signature(const Snapshot *snapshot)
{
    uint64_t signature = 0;
    EACH_ROW (const WorkerRow, worker, snapshot, TABLE_WORKERS)
        signature += can_serve(worker) ? hash_of_kind(snapshot, worker) : 0;
    EACH_ROW (const ActorRow, actor, snapshot, TABLE_ACTORS)
        signature += hash_of_cap(actor->row.key, actor->max_concurrent);
    EACH_ROW (const QueueRow, queue, snapshot, TABLE_QUEUES)
        signature += hash_of_cap(queue->row.key, queue->queue_cap);
    return signature;
}
