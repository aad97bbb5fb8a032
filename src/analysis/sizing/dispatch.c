#include "analysis/sizing/dispatch.h"

#include <math.h>

/* A stretch is followed by more work, so it may not leave a backlog of over this share of it. */
#define MOST_OF_A_STRETCH 0.1

enum { NO_KIND = -1 };

/* Waiting jobs that are bound by the same limits, oldest first. */
typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t count;
} Line;

typedef struct {
    Instant at;
    uint32_t flow;
    uint32_t kind;
} JobEnd;

typedef struct {
    const DispatchInput *input;
    const WorkerPool *pool;
    DispatchResult result;
    /* How many more jobs each can run. */
    double *kind_room;
    double *queue_room;
    double *actor_room;
    Line *lines;        /* one for each queue's uncapped jobs, and then one for each flow */
    uint32_t *next_job; /* in its line */
    ARRAY(Line *) waiting;
    ARRAY(JobEnd) ends; /* a heap, with the earliest first */
} Dispatcher;

static void push_end(Dispatcher *dispatcher, JobEnd end)
{
    ARRAY_PUSH(dispatcher->ends, end);
    JobEnd *ends = dispatcher->ends.items;
    size_t place = dispatcher->ends.count - 1;
    for (; place > 0 && ends[(place - 1) / 2].at > end.at; place = (place - 1) / 2)
        ends[place] = ends[(place - 1) / 2];
    ends[place] = end;
}

static JobEnd pop_end(Dispatcher *dispatcher)
{
    JobEnd *ends = dispatcher->ends.items;
    JobEnd earliest = ends[0];
    size_t count = --dispatcher->ends.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && ends[child + 1].at < ends[child].at;
        if (ends[count].at <= ends[child].at)
            break;
        ends[place] = ends[child];
        place = child;
    }
    ends[place] = ends[count];
    return earliest;
}

/* The kind of worker with the most free slots for a job of the flow, or NO_KIND. */
static int free_kind(const Dispatcher *dispatcher, uint32_t flow_index)
{
    const DemandFlow *flow = &dispatcher->pool->flows.items[flow_index];
    if (dispatcher->actor_room[flow->actor] < 1 || dispatcher->queue_room[flow->queue] < 1)
        return NO_KIND;
    int best = NO_KIND;
    double most = 0;
    EACH (const uint32_t, kind, dispatcher->pool->queues.items[flow->queue].kinds) {
        if (dispatcher->kind_room[*kind] > most) {
            most = dispatcher->kind_room[*kind];
            best = (int)*kind;
        }
    }
    return best;
}

static void change_room(Dispatcher *dispatcher, const JobEnd *end, double change)
{
    const DemandFlow *flow = &dispatcher->pool->flows.items[end->flow];
    dispatcher->kind_room[end->kind] += change;
    dispatcher->queue_room[flow->queue] += change;
    dispatcher->actor_room[flow->actor] += change;
}

/* A job that never starts has waited until INSTANT_FUTURE. */
static void count_wait(Dispatcher *dispatcher, const DemandJob *job, Instant until)
{
    if (job->is_carried_over)
        return;
    const WorkerPool *pool = dispatcher->pool;
    uint32_t index = pool->flows.items[job->flow].queue;
    QueueReplay *queue = &dispatcher->result.queues[index];
    queue->jobs++;
    if (dispatcher->input->keeps_waits && until != INSTANT_FUTURE)
        distribution_add(&queue->waits, until - job->due_at, LIVE_EXACT_SAMPLES);
    if (until == job->due_at)
        return;
    double in_time_s = pool->queues.items[index].objective.start_within_s;
    if (pool->stretch_s > 0)
        in_time_s = fmin(in_time_s, pool->stretch_s * MOST_OF_A_STRETCH);
    queue->late += until == INSTANT_FUTURE || seconds_between(job->due_at, until) > in_time_s;
    const double *most_late = dispatcher->input->most_late;
    dispatcher->result.has_too_many_late |= most_late && queue->late > most_late[index];
}

static void start(Dispatcher *dispatcher, const DemandJob *job, int kind, Instant now)
{
    JobEnd end = {now + (int64_t)((double)job->run_s * (double)SECOND), job->flow, (uint32_t)kind};
    change_room(dispatcher, &end, -1);
    push_end(dispatcher, end);
    count_wait(dispatcher, job, now);
    dispatcher->result.most_running =
        MAX(dispatcher->result.most_running, (double)dispatcher->ends.count);
}

/* Returns false if no waiting job can start. */
static bool start_oldest(Dispatcher *dispatcher, Instant now)
{
    const DemandJob *jobs = dispatcher->pool->jobs.items;
    Line **oldest = NULL;
    int oldest_kind = NO_KIND;
    EACH (Line *, line, dispatcher->waiting) {
        if (oldest && (*oldest)->first < (*line)->first)
            continue;
        int kind = free_kind(dispatcher, jobs[(*line)->first].flow);
        if (kind != NO_KIND) {
            oldest = line;
            oldest_kind = kind;
        }
    }
    if (!oldest)
        return false;
    Line *line = *oldest;
    start(dispatcher, &jobs[line->first], oldest_kind, now);
    line->first = dispatcher->next_job[line->first];
    if (--line->count == 0)
        *oldest = dispatcher->waiting.items[--dispatcher->waiting.count];
    return true;
}

static void run_until(Dispatcher *dispatcher, Instant until)
{
    while (dispatcher->ends.count > 0 && dispatcher->ends.items[0].at <= until &&
           !dispatcher->result.has_too_many_late) {
        JobEnd end = pop_end(dispatcher);
        change_room(dispatcher, &end, 1);
        while (start_oldest(dispatcher, end.at))
            continue;
    }
}

/* Nothing that waits could start, so a job that can start passes nobody in its line. */
static void arrive(Dispatcher *dispatcher, uint32_t index)
{
    const WorkerPool *pool = dispatcher->pool;
    const DemandJob *job = &pool->jobs.items[index];
    int kind = free_kind(dispatcher, job->flow);
    if (kind != NO_KIND) {
        start(dispatcher, job, kind, job->due_at);
        return;
    }
    const DemandFlow *flow = &pool->flows.items[job->flow];
    bool is_capped = !isnan(pool->actors.items[flow->actor].cap);
    Line *line = &dispatcher->lines[is_capped ? pool->queues.count + job->flow : flow->queue];
    if (line->count++ == 0) {
        line->first = index;
        ARRAY_PUSH(dispatcher->waiting, line);
    } else {
        dispatcher->next_job[line->last] = index;
    }
    line->last = index;
}

static double room_under(double cap)
{
    return isnan(cap) ? INFINITY : cap;
}

static Dispatcher dispatcher_new(const DispatchInput *input)
{
    const WorkerPool *pool = input->pool;
    Dispatcher dispatcher = {
        .input = input,
        .pool = pool,
        .result = {.queues = allocate(pool->queues.count, sizeof(QueueReplay)),
                   .queue_count = pool->queues.count},
        .kind_room = allocate(pool->kinds.count, sizeof(double)),
        .queue_room = allocate(pool->queues.count, sizeof(double)),
        .actor_room = allocate(pool->actors.count, sizeof(double)),
        .lines = allocate(pool->queues.count + pool->flows.count, sizeof(Line)),
        .next_job = allocate(pool->jobs.count, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < pool->kinds.count; i++)
        dispatcher.kind_room[i] = input->workers[i] * pool->kinds.items[i].slots;
    for (size_t i = 0; i < pool->queues.count; i++)
        dispatcher.queue_room[i] = room_under(pool->queues.items[i].cap);
    for (size_t i = 0; i < pool->actors.count; i++)
        dispatcher.actor_room[i] = room_under(pool->actors.items[i].cap);
    return dispatcher;
}

DispatchResult dispatch_replay(const DispatchInput *input)
{
    Dispatcher dispatcher = dispatcher_new(input);
    const DemandJobs *jobs = &input->pool->jobs;
    for (uint32_t i = 0; i < jobs->count && !dispatcher.result.has_too_many_late; i++) {
        run_until(&dispatcher, jobs->items[i].due_at);
        arrive(&dispatcher, i);
    }
    run_until(&dispatcher, INSTANT_FUTURE);
    EACH (Line *const, line, dispatcher.waiting)
        for (uint32_t i = 0, job = (*line)->first; i < (*line)->count;
             i++, job = dispatcher.next_job[job])
            count_wait(&dispatcher, &jobs->items[job], INSTANT_FUTURE);
    free(dispatcher.kind_room);
    free(dispatcher.queue_room);
    free(dispatcher.actor_room);
    free(dispatcher.lines);
    free(dispatcher.next_job);
    ARRAY_FREE(dispatcher.waiting);
    ARRAY_FREE(dispatcher.ends);
    return dispatcher.result;
}

void dispatch_result_free(DispatchResult *result)
{
    for (size_t i = 0; i < result->queue_count; i++)
        distribution_free(&result->queues[i].waits);
    free(result->queues);
}
