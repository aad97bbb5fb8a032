#include "analysis/buffer_time.h"

#include <math.h>

#include "model/release.h"

/* The time from claim to end in one step of the timeline, and the part of it that was in a slot. */
typedef struct {
    double claimed;
    double in_slot;
} StepTime;

static bool has_known_buffer(const WorkerLoad *worker)
{
    return worker_is_old(worker->fact) && !worker->slots_are_assumed;
}

static WorkerRow *row_of(const ForecastInput *input, const WorkerLoad *worker)
{
    return snapshot_find(input->builder->snapshot, TABLE_WORKERS, worker->fact->id);
}

/* What a worker has claimed beyond its slots is in its buffer, which holds as many again at most.
 */
static void add_busy_ratio(StepTime *time, const WorkerLoad *worker, double ratio)
{
    double slots = has_known_buffer(worker) ? worker->slots : INFINITY;
    time->claimed += fmin(fmax(ratio, 0), 2 * slots);
    time->in_slot += fmin(fmax(ratio, 0), slots);
}

static void describe_worker(WorkerRow *row, const WorkerLoad *worker)
{
    StepTime time = {0};
    for (size_t i = 0; i < row->busy_trend.count; i++)
        add_busy_ratio(&time, worker, row->busy_trend.values[i]);
    row->slots = worker->slots;
    double load = row->claimed_ratio / row->slots * fmin(time.in_slot / time.claimed, 1);
    row->slot_load = load > 1 ? 1 : load;
}

/* Each job of the recent span has its own time in the buffer. */
static void add_recent_jobs(StepTime *steps, const Timeline *timeline, const Workload *workload)
{
    EACH (const JobTimes, job, workload->spans) {
        if (!job->succeeded)
            continue;
        StepTime *step = &steps[timeline_step_at(timeline, job->ended_at)];
        step->claimed += seconds_between(job->claimed_at, job->ended_at);
        step->in_slot += seconds_between(job->began_at, job->ended_at);
    }
}

/* Before that, only the workers' busy ratios show it. The caller frees the steps. */
static StepTime *times_of_workers(const ForecastInput *input, const Timeline *timeline,
                                  const QueueLoad *queue)
{
    StepTime *steps = allocate(timeline->count, sizeof *steps);
    EACH (WorkerLoad *const, worker, queue->workers) {
        Trend busy = row_of(input, *worker)->busy_trend;
        for (size_t step = 0; busy.count > 0 && step < timeline->count; step++) {
            int slot = window_slot(input->builder->snapshot->window, input->now,
                                   timeline_step_end(timeline, step) - 1);
            if (slot >= 0)
                add_busy_ratio(&steps[step], *worker, busy.values[slot]);
        }
    }
    return steps;
}

/* The jobs of a track's steps that had time in a buffer. */
typedef struct {
    double share;
    double mean_wait_s;
} Buffered;

/* A busy ratio puts a whole job in the step that it began in, so it says nothing of long ones. */
static Buffered shorten_runs(Timeline *timeline, Track *track, const StepTime *recent,
                             const StepTime *earlier)
{
    const float *claimed_s = track->values[CURVE_RUN_TIME];
    float *run_s = arena_allocate(&timeline->arena, timeline->count * sizeof *run_s);
    double jobs = 0;
    Buffered sum = {0};
    for (size_t step = 0; step < timeline->count; step++) {
        StepTime time = recent[step];
        if (time.claimed == 0 && claimed_s[step] < seconds_between(0, timeline->step))
            time = earlier[step];
        run_s[step] = claimed_s[step] * (float)fmin(time.in_slot / time.claimed, 1);
        double finished = fmax(track->values[CURVE_DEPARTURES][step], 0);
        jobs += finished;
        if (run_s[step] < claimed_s[step]) {
            sum.share += finished;
            sum.mean_wait_s += finished * (claimed_s[step] - run_s[step]);
        }
    }
    track->values[CURVE_RUN_TIME] = run_s;
    return (Buffered){sum.share / jobs, sum.mean_wait_s / sum.share};
}

/* Jobs that waited in a buffer are the longest, so a quantile is one of them if they are enough. */
static void shorten_quantile(double *run_s, double quantile, Buffered buffered)
{
    if (buffered.share > 1 - quantile && *run_s > buffered.mean_wait_s)
        *run_s -= buffered.mean_wait_s;
}

static void shorten_actor(const ForecastInput *input, Timeline *timeline, ActorRow *actor,
                          const StepTime *earlier)
{
    Track *track = map_find_text(&timeline->actors, actor->row.key);
    if (!track)
        return;
    const void *key[] = {map_find_text(&input->queues, actor->row.queue), actor->row.key};
    const Workload *workload = map_find(&input->workloads, key, sizeof key);
    StepTime *recent = allocate(timeline->count, sizeof *recent);
    if (workload)
        add_recent_jobs(recent, timeline, workload);
    Buffered buffered = shorten_runs(timeline, track, recent, earlier);
    free(recent);
    shorten_quantile(&actor->p50_run_s, 0.5, buffered);
    shorten_quantile(&actor->p95_run_s, 0.95, buffered);
    if (baseline_of_actor(input->builder->baselines, actor->row.key)->first_at >= timeline->start)
        shorten_quantile(&actor->usual_run_s, 0.5, buffered);
}

/* The fleet loses the seconds that its queues do. */
static void shorten_queue(Timeline *timeline, const QueueLoad *queue, const StepTime *earlier,
                          double *lost_s)
{
    Track *track = map_find_text(&timeline->queues, queue->row->row.key);
    if (!track)
        return;
    StepTime *recent = allocate(timeline->count, sizeof *recent);
    EACH (Workload *const, workload, queue->workloads)
        add_recent_jobs(recent, timeline, *workload);
    const float *claimed_s = track->values[CURVE_RUN_TIME];
    shorten_runs(timeline, track, recent, earlier);
    free(recent);
    for (size_t step = 0; step < timeline->count; step++)
        lost_s[step] +=
            fmax((claimed_s[step] - track->values[CURVE_RUN_TIME][step]) *
                     (track->values[CURVE_DEPARTURES][step] - track->values[CURVE_FAILURES][step]),
                 0);
}

static void shorten_fleet(Timeline *timeline, const double *lost_s)
{
    float **values = timeline->fleet.values;
    float *run_s = arena_allocate(&timeline->arena, timeline->count * sizeof *run_s);
    for (size_t step = 0; step < timeline->count; step++)
        run_s[step] =
            values[CURVE_RUN_TIME][step] -
            (float)lost_s[step] / (values[CURVE_DEPARTURES][step] - values[CURVE_FAILURES][step]);
    values[CURVE_RUN_TIME] = run_s;
}

static void shorten_timeline(const ForecastInput *input, Timeline *timeline)
{
    Map earlier = {0};
    double *lost_s = allocate(timeline->count, sizeof *lost_s);
    EACH (const MapEntry, entry, input->queues.entries) {
        const QueueLoad *queue = entry->record;
        if (!queue->prefetches)
            continue;
        StepTime *steps = times_of_workers(input, timeline, queue);
        *(StepTime **)map_obtain_text(&earlier, entry->key, sizeof(StepTime *)) = steps;
        shorten_queue(timeline, queue, steps, lost_s);
    }
    shorten_fleet(timeline, lost_s);
    EACH_ROW (ActorRow, actor, input->builder->snapshot, TABLE_ACTORS) {
        StepTime **steps = map_find_text(&earlier, actor->row.queue);
        if (steps)
            shorten_actor(input, timeline, actor, *steps);
    }
    EACH (const MapEntry, entry, earlier.entries)
        free(*(StepTime **)entry->record);
    map_free(&earlier);
    free(lost_s);
}

void take_out_buffer_time(const ForecastInput *input)
{
    Snapshot *snapshot = input->builder->snapshot;
    bool has_buffers = false;
    EACH (const MapEntry, entry, input->worker_loads.entries) {
        if (has_known_buffer(entry->record)) {
            describe_worker(row_of(input, entry->record), entry->record);
            has_buffers = true;
        }
    }
    if (!has_buffers || !snapshot->timeline)
        return;
    snapshot->timeline = timeline_overlay(snapshot->timeline);
    shorten_timeline(input, snapshot->timeline);
}
