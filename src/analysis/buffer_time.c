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

/* Each job of the recent span has its own time in the buffer, if its worker's slots are known. */
static void add_recent_jobs(const ForecastInput *input, StepTime *steps, const Timeline *timeline,
                            const Workload *workload)
{
    EACH (const JobTimes, job, workload->spans) {
        const WorkerLoad *worker = map_find(&input->worker_loads, &job->worker, sizeof job->worker);
        if (!job->succeeded || !worker || worker->slots_are_assumed)
            continue;
        StepTime *step = &steps[timeline_step_at(timeline, job->ended_at)];
        step->claimed += seconds_between(job->claimed_at, job->ended_at);
        step->in_slot += seconds_between(job->began_at, job->ended_at);
    }
}

/*
 * Before that, the busy ratios of a queue's workers show it, if their slots are known. The caller
 * frees the steps.
 */
static StepTime *times_of_workers(const ForecastInput *input, const Timeline *timeline,
                                  const QueueLoad *queue)
{
    StepTime *steps = allocate(timeline->count, sizeof *steps);
    EACH (WorkerLoad *const, worker, queue->workers) {
        Trend busy = row_of(input, *worker)->busy_trend;
        bool is_known = busy.count > 0 && !(*worker)->slots_are_assumed;
        for (size_t step = 0; is_known && step < timeline->count; step++) {
            int slot = window_slot(input->builder->snapshot->window, input->now,
                                   timeline_step_end(timeline, step) - 1);
            if (slot >= 0)
                add_busy_ratio(&steps[step], *worker, busy.values[slot]);
        }
    }
    return steps;
}

/*
 * A job that a backlog delayed was claimed by a full worker, whose buffer holds as many jobs as its
 * slots. So it lay there for as long as it then ran. Something else may have delayed it, so no run
 * time is cut below what the actor takes with no backlog. A full worker has two jobs at least.
 */
double share_in_slots(const ActorRow *actor, PastRuns runs)
{
    if (!actor || !(runs.run_s > actor->unbuffered_run_s) || !(runs.at_once > 1))
        return 1;
    return fmax(1 / (1 + runs.backlog_share), actor->unbuffered_run_s / runs.run_s);
}

double usual_mean_run_s(const ActorRow *actor, const Baseline *baseline)
{
    return baseline->mean_run_s * share_in_slots(actor, (PastRuns){baseline->mean_run_s, INFINITY,
                                                                   baseline->backlog_share});
}

double share_in_timeline(const Snapshot *snapshot, const char *actor, Instant finished_at)
{
    const Timeline *timeline = snapshot->timeline;
    if (!timeline || !timeline->base || finished_at <= timeline->start)
        return NAN;
    size_t step = timeline_step_at(timeline, finished_at);
    return fmin(timeline_track(timeline, NULL, actor)->values[CURVE_RUN_TIME][step] /
                    timeline_track(timeline->base, NULL, actor)->values[CURVE_RUN_TIME][step],
                1);
}

/*
 * A step's time in buffers goes first to the jobs that a backlog delayed, up to one mean run time
 * each, and the others share the rest. So the sum over a step is that of the timeline.
 */
double seconds_in_slot(const Timeline *timeline, const char *actor, Instant finished_at,
                       double wait_s, double claimed_s)
{
    const Track *track = timeline_track(timeline, NULL, actor);
    size_t step = timeline_step_at(timeline, finished_at);
    if (finished_at <= timeline->start || !track->buffered_s || !(track->buffered_s[step] > 0))
        return claimed_s;
    double mean_s = track->buffered_s[step];
    double in_slot_s = track->values[CURVE_RUN_TIME][step];
    double delayed = track->backlog_share ? track->backlog_share[step] : 0;
    double delayed_s = fmax(fmin(mean_s / delayed, in_slot_s), mean_s);
    double buffered_s = wait_s > CLAIM_WITHIN_S
                            ? delayed_s
                            : fmax((mean_s - delayed * delayed_s) / (1 - delayed), 0);
    return claimed_s > buffered_s ? claimed_s - buffered_s
                                  : claimed_s * in_slot_s / (in_slot_s + mean_s);
}

static double share_in_step(const ActorRow *actor, const Timeline *timeline, const Track *track,
                            size_t step)
{
    if (!track->backlog_share)
        return 1;
    /* A backlog may fill only a few seconds of its first or last step. */
    double at_once = 0;
    for (size_t near = step - (step > 0); near < MIN(step + 2, timeline->count); near++)
        at_once = fmax(at_once, track->values[CURVE_RUN_TIME][near] *
                                    track->values[CURVE_DEPARTURES][near] /
                                    timeline_step_seconds(timeline, near));
    return share_in_slots(actor, (PastRuns){track->values[CURVE_RUN_TIME][step], at_once,
                                            track->backlog_share[step]});
}

/* The jobs of a track's steps that had time in a buffer. */
typedef struct {
    double share;
    double mean_wait_s;
} Buffered;

static double successes_in(const Track *track, size_t step)
{
    return fmax(track->values[CURVE_DEPARTURES][step] - track->values[CURVE_FAILURES][step], 0);
}

/* The track of an overlay gets a curve of its own, and loses so many seconds in each step. */
static void shorten_track(Timeline *timeline, Track *track, const double *lost_s)
{
    const float *claimed_s = track->values[CURVE_RUN_TIME];
    float *run_s = arena_allocate(&timeline->arena, timeline->count * sizeof *run_s);
    for (size_t step = 0; step < timeline->count; step++) {
        double each_s = lost_s[step] / successes_in(track, step);
        /* An actor may have had jobs in another queue than its own. */
        run_s[step] = claimed_s[step] - (each_s < claimed_s[step] ? (float)each_s : 0);
    }
    track->values[CURVE_RUN_TIME] = run_s;
}

static bool was_full_beside(const StepTime *of_workers, size_t step, size_t count)
{
    for (size_t near = step - (step > 0); near < MIN(step + 2, count); near++)
        if (of_workers[near].in_slot < of_workers[near].claimed)
            return true;
    return false;
}

/* An actor's own jobs and its workers tell best. The caller frees the seconds of each step. */
static double *seconds_in_buffers(const ForecastInput *input, const ActorRow *actor,
                                  Timeline *timeline, const Workload *workload,
                                  const StepTime *of_workers)
{
    Track *track = map_find_text(&timeline->actors, actor->row.key);
    track->buffered_s = arena_allocate(&timeline->arena, timeline->count * sizeof(float));
    StepTime *recent = allocate(timeline->count, sizeof *recent);
    if (workload)
        add_recent_jobs(input, recent, timeline, workload);
    double *lost_s = allocate(timeline->count, sizeof *lost_s);
    for (size_t step = 0; step < timeline->count; step++) {
        double claimed_s = track->values[CURVE_RUN_TIME][step];
        StepTime time = recent[step];
        /* A busy ratio puts a whole job in the step that it began in, so it misplaces long ones. */
        if (time.claimed == 0 && of_workers && claimed_s < seconds_between(0, timeline->step))
            time = of_workers[step];
        double share = time.claimed > 0 ? time.in_slot / time.claimed
                                        : share_in_step(actor, timeline, track, step);
        /* A busy ratio is a mean, and hides a backlog that filled only a part of its step. */
        if (recent[step].claimed == 0 && of_workers &&
            was_full_beside(of_workers, step, timeline->count))
            share = fmin(share, share_in_step(actor, timeline, track, step));
        if (time.claimed > 0)
            track->buffered_s[step] = (float)(claimed_s * (1 - share));
        lost_s[step] = fmax(claimed_s * (1 - share) * successes_in(track, step), 0);
    }
    free(recent);
    return lost_s;
}

static Buffered buffered_of(const Timeline *timeline, const Track *track, const double *lost_s)
{
    double jobs = 0;
    Buffered sum = {0};
    for (size_t step = 0; step < timeline->count; step++) {
        jobs += successes_in(track, step);
        sum.share += lost_s[step] > 0 ? successes_in(track, step) : 0;
        sum.mean_wait_s += lost_s[step];
    }
    return (Buffered){sum.share / jobs, sum.mean_wait_s / sum.share};
}

/* Jobs that waited in a buffer are the longest, so a quantile is one of them if they are enough. */
static void shorten_quantile(double *run_s, double quantile, Buffered buffered)
{
    if (buffered.share > 1 - quantile && *run_s > buffered.mean_wait_s)
        *run_s -= buffered.mean_wait_s;
}

static void shorten_figures(const ForecastInput *input, const Timeline *timeline, ActorRow *actor,
                            Buffered buffered)
{
    shorten_quantile(&actor->p50_run_s, 0.5, buffered);
    shorten_quantile(&actor->p95_run_s, 0.95, buffered);
    const Baseline *usual = actor_baseline(input->builder, actor->row.key);
    /* After a slowdown, the usual run time is not that of the timeline's jobs. */
    if (usual->first_at >= timeline->start && usual->slowed_at == INSTANT_NONE)
        shorten_quantile(&actor->usual_run_s, 0.5, buffered);
    else if (usual->prompt_runs < usual->runs / 2)
        actor->usual_run_s *= share_in_slots(actor, (PastRuns){actor->usual_run_s, INFINITY, 1});
}

static const Workload *workload_of(const ForecastInput *input, const QueueLoad *queue,
                                   const ActorRow *actor)
{
    const void *key[] = {queue, actor->row.key};
    return map_find(&input->workloads, key, sizeof key);
}

/* A queue of old workers, while its actors are gone through. */
typedef struct {
    const QueueLoad *load;
    StepTime *of_workers; /* NULL for a timeline of an earlier day */
    double *lost_s;
} OldQueue;

static OldQueue *old_queue(Map *queues, const ForecastInput *input, const Timeline *timeline,
                           const char *name, bool is_earlier)
{
    const QueueLoad *load = map_find_text(&input->queues, name);
    if (!load || !load->prefetches)
        return NULL;
    OldQueue *queue = map_obtain_text(queues, name, sizeof *queue);
    if (!queue->load)
        *queue = (OldQueue){load, is_earlier ? NULL : times_of_workers(input, timeline, load),
                            allocate(timeline->count, sizeof(double))};
    return queue;
}

/* Takes the reference. Queues and the fleet lose the seconds that their actors do. */
static Timeline *shorten_timeline(const ForecastInput *input, Timeline *base, bool is_earlier)
{
    Timeline *timeline = timeline_overlay(base);
    Map queues = {0};
    double *fleet_lost_s = allocate(timeline->count, sizeof *fleet_lost_s);
    EACH_ROW (ActorRow, actor, input->builder->snapshot, TABLE_ACTORS) {
        Track *track = map_find_text(&timeline->actors, actor->row.key);
        OldQueue *queue = old_queue(&queues, input, timeline, actor->row.queue, is_earlier);
        if (!track || !queue)
            continue;
        const Workload *workload = is_earlier ? NULL : workload_of(input, queue->load, actor);
        double *lost_s = seconds_in_buffers(input, actor, timeline, workload, queue->of_workers);
        if (!is_earlier)
            shorten_figures(input, timeline, actor, buffered_of(timeline, track, lost_s));
        shorten_track(timeline, track, lost_s);
        for (size_t step = 0; step < timeline->count; step++) {
            queue->lost_s[step] += lost_s[step];
            fleet_lost_s[step] += lost_s[step];
        }
        free(lost_s);
    }
    EACH (const MapEntry, entry, queues.entries) {
        OldQueue *queue = entry->record;
        Track *track = map_find_text(&timeline->queues, entry->key);
        if (track)
            shorten_track(timeline, track, queue->lost_s);
        free(queue->of_workers);
        free(queue->lost_s);
    }
    shorten_track(timeline, &timeline->fleet, fleet_lost_s);
    map_free(&queues);
    free(fleet_lost_s);
    if (timeline->earlier)
        timeline->earlier = shorten_timeline(input, timeline->earlier, true);
    return timeline;
}

/* A cap or an identity key makes a backlog while the buffers are empty. */
void measure_unbuffered_runs(const ForecastInput *input)
{
    EACH_ROW (ActorRow, actor, input->builder->snapshot, TABLE_ACTORS) {
        const QueueLoad *queue = map_find_text(&input->queues, actor->row.queue);
        if (!queue || !queue->prefetches)
            continue;
        const Workload *workload = workload_of(input, queue, actor);
        const Baseline *usual = actor_baseline(input->builder, actor->row.key);
        if (isnan(actor->max_concurrent) && !(workload && workload->with_identity > 0) &&
            usual->prompt_runs >= FEWEST_RUNS)
            actor->unbuffered_run_s = usual->prompt_run_s;
    }
}

void take_out_buffer_time(const ForecastInput *input)
{
    Snapshot *snapshot = input->builder->snapshot;
    EACH (const MapEntry, entry, input->worker_loads.entries)
        if (has_known_buffer(entry->record))
            describe_worker(row_of(input, entry->record), entry->record);
    bool has_buffers = false;
    EACH (const MapEntry, entry, input->queues.entries)
        has_buffers |= ((const QueueLoad *)entry->record)->prefetches;
    if (has_buffers && snapshot->timeline)
        snapshot->timeline = shorten_timeline(input, snapshot->timeline, false);
}
