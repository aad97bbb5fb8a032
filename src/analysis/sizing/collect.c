#include "analysis/sizing/collect.h"

#include <math.h>

#include "analysis/buffer_time.h"
#include "analysis/sizing/pools.h"
#include "history/arrivals.h"
#include "history/sampling.h"

/* On screen, a what-if replays one pool several times, and should answer in a tenth of a second. */
enum { LIVE_POOL_JOBS = 40 * 1000, EXACT_POOL_JOBS = 1000 * 1000, FEWEST_POOL_JOBS = 500 };
/* All pools together may cost as much as this many of the largest. */
enum { POOLS_IN_BUDGET = 8 };
/* A replay looks at each line of waiting jobs. So many cost about as much as the rest of it. */
enum { LINES_PER_COST = 16 };

/* No job holds a slot for longer than this, which keeps the sums of run times within an Instant. */
#define LONGEST_RUN_S (31.0 * 86400)

/* The first pass counts a pool's jobs, and the second keeps those that are due in its stretch. */
typedef struct {
    double jobs[LOAD_STEPS];
    double work_s[LOAD_STEPS];
    double ended_jobs;
    double ended_work_s;
    Instant from;
    Instant to;
    Map actors; /* an index by name */
    Map flows;  /* an index by queue and actor */
} PoolCount;

typedef struct {
    const DemandInput *input;
    Demand *demand;
    double step_s;
    bool keeps_jobs;
    Map counts; /* a PoolCount by the pool's address */
} Collector;

/* Where one series' jobs go. */
typedef struct {
    WorkerPool *pool; /* NULL for a paused actor, whose jobs no number of workers would start */
    PoolCount *count;
    uint32_t flow;
} Destination;

static PoolCount *count_of(Collector *collector, const WorkerPool *pool)
{
    return map_obtain(&collector->counts, &pool, sizeof(WorkerPool *), sizeof(PoolCount));
}

/* The index that a key has, or else the given one, which it gets. */
static uint32_t index_of(Map *indexes, const void *key, size_t size, size_t next)
{
    size_t known = indexes->entries.count;
    uint32_t *index = map_obtain(indexes, key, size, sizeof *index);
    if (indexes->entries.count > known)
        *index = (uint32_t)next;
    return *index;
}

static Destination destination_of(Collector *collector, const char *queue, const char *actor)
{
    const DemandInput *input = collector->input;
    const ActorRow *row = snapshot_find(input->snapshot, TABLE_ACTORS, actor);
    if (row && row->max_concurrent <= 0)
        return (Destination){0};
    const QueuePlace *place =
        place_of_queue(collector->demand, input->snapshot, input->policy, queue);
    WorkerPool *pool = place->pool;
    PoolCount *count = count_of(collector, pool);
    uint32_t key[2] = {place->index,
                       index_of(&count->actors, actor, strlen(actor), pool->actors.count)};
    if (key[1] == pool->actors.count)
        ARRAY_PUSH(pool->actors, (DemandActor){arena_string(&collector->demand->arena, actor),
                                               row ? row->max_concurrent : NAN});
    uint32_t flow = index_of(&count->flows, key, sizeof key, pool->flows.count);
    if (flow == pool->flows.count)
        ARRAY_PUSH(pool->flows, (DemandFlow){.queue = key[0], .actor = key[1]});
    return (Destination){pool, count, flow};
}

/* An actor with no finished job is taken to be like the rest of its pool. */
static double mean_run_s(const Destination *to)
{
    const DemandFlow *flow = &to->pool->flows.items[to->flow];
    if (flow->jobs > 0)
        return flow->work_s / flow->jobs;
    return to->count->ended_jobs > 0 ? to->count->ended_work_s / to->count->ended_jobs : NAN;
}

static void count_arrival(const Collector *collector, const Destination *to, const Arrival *arrival)
{
    DemandFlow *flow = &to->pool->flows.items[to->flow];
    double step = seconds_between(collector->demand->from, arrival->due_at) / collector->step_s;
    size_t index = (size_t)CLAMP(step, 0, (double)collector->demand->step_count - 1);
    double run_s = arrival->run_s;
    if (isnan(run_s)) {
        run_s = fmax(mean_run_s(to), 0);
    } else {
        flow->jobs += arrival->count;
        flow->work_s += arrival->count * run_s;
        to->count->ended_jobs += arrival->count;
        to->count->ended_work_s += arrival->count * run_s;
    }
    to->count->jobs[index] += arrival->count;
    to->count->work_s[index] += arrival->count * run_s;
    if (step >= 0)
        to->pool->queues.items[flow->queue].load[index] +=
            (float)(arrival->count * run_s / collector->step_s);
}

/* A job that has not ended takes its flow's mean, or else as long as it has run so far. */
static void add_arrival(const Collector *collector, const Destination *to, const Arrival *arrival,
                        double least_s)
{
    if (!collector->keeps_jobs) {
        count_arrival(collector, to, arrival);
        return;
    }
    double run_s = isnan(arrival->run_s) ? fmax(mean_run_s(to), least_s) : arrival->run_s;
    if (isnan(run_s)) {
        to->pool->queues.items[to->pool->flows.items[to->flow].queue].has_unknown_runs = true;
        return;
    }
    DemandJob job = {arrival->due_at, (float)fmin(run_s, LONGEST_RUN_S), (float)arrival->wait_s,
                     .flow = to->flow & INT32_MAX};
    if (job.due_at < to->count->to && demand_job_carry_over(&job, to->count->from))
        ARRAY_PUSH(to->pool->jobs, job);
}

/* TaskQ 0.2.2 counts a job's time in a buffer as running. The timeline has taken it out of its
 * span. */
static double share_of_entry(const Snapshot *snapshot, const Bucket *bucket, const Entry *entry)
{
    const char *name = entry->series.actor;
    double share = share_in_timeline(snapshot, name, bucket->summary->latest);
    if (!isnan(share))
        return share;
    const ActorRow *actor = snapshot_find(snapshot, TABLE_ACTORS, name);
    if (!actor || isnan(actor->unbuffered_run_s))
        return 1;
    Totals totals = {0};
    entry_add_to(entry, &totals, INSTANT_PAST, INSTANT_FUTURE,
                 &(Measures){.waits = true, .runs = true, .exact_limit = LIVE_EXACT_SAMPLES});
    int64_t span = bucket->summary->latest - bucket->summary->earliest + totals.runs.max;
    PastRuns runs = {distribution_mean(&totals.runs), totals.runs.sum / (double)span,
                     totals_backlog_share(&totals)};
    totals_free(&totals);
    return share_in_slots(actor, runs);
}

static void add_summary(Collector *collector, const Bucket *bucket, Arrivals *arrivals)
{
    const Summary *summary = bucket->summary;
    Entry entry;
    for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);) {
        if (entry.series.is_flow_root)
            continue;
        Destination to = destination_of(collector, entry.series.queue, entry.series.actor);
        if (!to.pool || (collector->keeps_jobs && (summary->latest < to.count->from ||
                                                   summary->first_opened_at >= to.count->to)))
            continue;
        to.pool->has_drawn_jobs |= entry.is_digest;
        entry_arrivals(&entry, collector->input->from, collector->input->to,
                       collector->keeps_jobs ? ARRIVALS_SINGLY : ARRIVALS_BY_MINUTE, arrivals);
        double share = share_of_entry(collector->input->snapshot, bucket, &entry);
        EACH (Arrival, arrival, *arrivals) {
            arrival->run_s *= share;
            add_arrival(collector, &to, arrival, NAN);
        }
    }
}

/* The ledger gives only a group's first and last times, so its jobs are spread between them. */
static void add_due(Collector *collector, const WaitingGroup *group)
{
    Destination to = destination_of(collector, group->queue, group->actor);
    const ActorRow *actor = snapshot_find(collector->input->snapshot, TABLE_ACTORS, group->actor);
    if (!to.pool || !actor || !(actor->row.memberships & IN_ACTOR_BACKLOG))
        return;
    Instant first = MAX(group->first_scheduled_at, collector->demand->to - 365 * DAY);
    if (!collector->keeps_jobs) {
        count_arrival(collector, &to, &(Arrival){first, NAN, group->count, 0});
        return;
    }
    if (first >= to.count->to || group->last_scheduled_at < to.count->from)
        return;
    double gap = (double)(MAX(group->last_scheduled_at, first) - first) / fmax(group->count - 1, 1);
    for (int64_t i = 0; i < (int64_t)group->count; i++)
        add_arrival(collector, &to, &(Arrival){first + (int64_t)(gap * (double)i), NAN, 1, 0}, NAN);
}

static void add_open(Collector *collector, const Facts *facts)
{
    EACH (const RunningJob, job, facts->running) {
        if (job->is_flow_root || !instant_is_finite(job->started_at))
            continue;
        Destination to = destination_of(collector, job->queue, job->actor);
        Instant due_at = instant_is_finite(job->scheduled_at) ? job->scheduled_at : job->started_at;
        if (to.pool)
            add_arrival(collector, &to, &(Arrival){MIN(due_at, job->started_at), NAN, 1, 0},
                        fmax(seconds_between(job->started_at, facts->now), 0));
    }
    EACH (const WaitingGroup, group, facts->waiting)
        if (group->state == WAITING_DUE && group->delay != DELAY_BLOCKED)
            add_due(collector, group);
}

static void add_all(Collector *collector)
{
    const DemandInput *input = collector->input;
    Arrivals arrivals = {0};
    EACH (const Bucket, bucket, input->history->streams[STREAM_JOBS].buckets)
        if (bucket->summary && bucket->to > input->from && bucket->from < input->to)
            add_summary(collector, bucket, &arrivals);
    ARRAY_FREE(arrivals);
    if (input->open)
        add_open(collector, input->open);
}

static double jobs_of(const PoolCount *count)
{
    double jobs = 0;
    for (size_t step = 0; step < LOAD_STEPS; step++)
        jobs += count->jobs[step];
    return jobs;
}

/* What one of its jobs costs, against a job of a pool with one queue and one kind of worker. */
static double cost_of_job(const WorkerPool *pool)
{
    size_t lines = pool->queues.count;
    EACH (const DemandActor, actor, pool->actors)
        lines += !isnan(actor->cap);
    size_t searches = pool->kinds.count > 1 ? pool->queues.count : 1;
    size_t cost = searches * (1 + lines / LINES_PER_COST);
    return (double)cost;
}

/* The cost that each pool may have, so that all of them stay within the budget. */
static double cost_limit(Collector *collector)
{
    double most = (double)collector->demand->most_jobs;
    double limit = most;
    while (limit > FEWEST_POOL_JOBS) {
        double cost = 0;
        EACH (WorkerPool *const, pool, collector->demand->pools)
            cost += fmin(jobs_of(count_of(collector, *pool)) * cost_of_job(*pool), limit);
        if (cost <= most * POOLS_IN_BUDGET)
            break;
        limit /= 2;
    }
    return limit;
}

/* The steps around the busiest one. */
static void choose_stretch(const Collector *collector, WorkerPool *pool, PoolCount *count,
                           double most_jobs)
{
    count->from = INSTANT_PAST;
    count->to = INSTANT_FUTURE;
    EACH (const DemandActor, actor, pool->actors)
        pool->lacks_jobs |= !collector->demand->is_whole &&
                            sampling_is_busy(collector->input->history, actor->name);
    if (pool->lacks_jobs)
        count->to = INSTANT_PAST;
    if (pool->lacks_jobs || jobs_of(count) <= most_jobs)
        return;
    size_t steps = collector->demand->step_count;
    size_t first = 0;
    for (size_t step = 0; step < steps; step++)
        first = count->work_s[step] > count->work_s[first] ? step : first;
    size_t end = first + 1;
    double jobs = count->jobs[first];
    if (jobs > (double)collector->demand->most_jobs * MOST_EXCESS) {
        pool->is_too_large = true;
        count->to = INSTANT_PAST;
        return;
    }
    while (end - first < steps) {
        bool goes_back =
            end == steps || (first > 0 && count->work_s[first - 1] > count->work_s[end]);
        jobs += count->jobs[goes_back ? first - 1 : end];
        if (jobs > most_jobs)
            break;
        first -= goes_back;
        end += !goes_back;
    }
    pool->stretch_s = (double)(end - first) * collector->step_s;
    int64_t step = (int64_t)(collector->step_s * (double)SECOND);
    if (first > 0)
        count->from = collector->demand->from + (int64_t)first * step;
    if (end < steps)
        count->to = collector->demand->from + (int64_t)end * step;
}

Demand *collect_demand(const DemandInput *input)
{
    Demand *demand = demand_new();
    demand->from = input->from;
    demand->to = MIN(input->to, input->history->now);
    demand->signature = pools_signature(input->snapshot);
    demand->is_whole = history_has_read(input->history, input->from, input->to);
    demand->step_count = (size_t)CLAMP((demand->to - demand->from) / MINUTE, 1, LOAD_STEPS);
    demand->most_jobs =
        input->history->exact_limit == ALL_SAMPLES_EXACT ? EXACT_POOL_JOBS : LIVE_POOL_JOBS;
    Collector collector = {.input = input,
                           .demand = demand,
                           .step_s = fmax(seconds_between(demand->from, demand->to), 1) /
                                     (double)demand->step_count};
    find_pools(demand, input->snapshot, input->policy);
    add_all(&collector);
    double limit = cost_limit(&collector);
    EACH (WorkerPool *, pool, demand->pools)
        choose_stretch(&collector, *pool, count_of(&collector, *pool),
                       fmax(limit / cost_of_job(*pool), FEWEST_POOL_JOBS));
    collector.keeps_jobs = true;
    add_all(&collector);
    EACH (WorkerPool *, pool, demand->pools) {
        demand_jobs_sort(&(*pool)->jobs);
        map_free(&count_of(&collector, *pool)->actors);
        map_free(&count_of(&collector, *pool)->flows);
    }
    map_free(&collector.counts);
    return demand;
}
