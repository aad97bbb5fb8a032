#include "dispatch.h"

#include <string.h>

#define POLL_S 5.0
#define ROUND_TRIP_S 0.01
/* An old worker looks at its full buffer this often. */
#define BUFFER_CHECK_S 0.1

double sim_uniform(Sim *sim, double low, double high)
{
    return low + (high - low) * erand48(sim->seed);
}

void sim_add_job(Sim *sim, int actor, double due_at, double mean_s, double spread)
{
    double normal = sqrt(-2 * log(1 - erand48(sim->seed))) * cos(sim_uniform(sim, 0, 2 * M_PI));
    double run_s = mean_s * exp(spread * normal - spread * spread / 2);
    ARRAY_PUSH(sim->actors[actor].jobs, (SimJob){.due_at = due_at, .run_s = run_s, .actor = actor});
}

void sim_add_workers(Sim *sim, int count, int slots)
{
    for (int i = 0; i < count && sim->worker_count < MAX_SIM_WORKERS; i++)
        sim->workers[sim->worker_count++] =
            (SimWorker){.started_at = sim->now,
                        .slots = MIN(slots, MAX_SIM_SLOTS),
                        .claims_at = sim->now + sim_uniform(sim, 0, 1),
                        .next_end_at = INFINITY};
}

double sim_slowing(const Sim *sim, int at_once)
{
    return sim->knee > 0 ? 1 + pow(at_once / sim->knee, sim->steepness) : 1;
}

static void fill_slots(Sim *sim, SimWorker *worker, int first)
{
    worker->next_end_at = INFINITY;
    for (int i = 0; i < MIN(worker->held, worker->slots); i++) {
        SimJob *job = worker->jobs[i];
        if (i >= first) {
            int others = sim->in_slots++;
            job->ended_at = sim->now + job->run_s * sim_slowing(sim, others + 1) +
                            sim->added_s_per_job * others;
        }
        worker->next_end_at = fmin(worker->next_end_at, job->ended_at);
    }
}

/* Actors take turns. A cap counts the jobs in buffers too. */
static SimJob *take_job(Sim *sim)
{
    for (int i = 0; i < sim->actor_count; i++) {
        SimActor *actor = &sim->actors[sim->turn++ % sim->actor_count];
        if (actor->claimed < actor->arrived && (actor->cap == 0 || actor->running < actor->cap)) {
            actor->running++;
            return &actor->jobs.items[actor->claimed++];
        }
    }
    return NULL;
}

static void claim(Sim *sim, SimWorker *worker)
{
    int before = worker->held;
    int most = worker->slots * (sim->is_old ? 2 : 1);
    for (SimJob *job; worker->held < MIN(most, before + worker->slots) && (job = take_job(sim));) {
        job->claimed_at = sim->now;
        job->ended_at = 0;
        job->worker = (int)(worker - sim->workers);
        worker->jobs[worker->held++] = job;
    }
    fill_slots(sim, worker, before);
    worker->claims_at = sim->now + (worker->held > before ? ROUND_TRIP_S : POLL_S);
    if (worker->held == most)
        worker->claims_at = INFINITY;
}

static void end_job(Sim *sim, SimWorker *worker)
{
    int ended = 0;
    while (worker->jobs[ended]->ended_at != worker->next_end_at)
        ended++;
    sim->actors[worker->jobs[ended]->actor].running--;
    sim->in_slots--;
    worker->held--;
    memmove(&worker->jobs[ended], &worker->jobs[ended + 1],
            (size_t)(worker->held - ended) * sizeof(SimJob *));
    fill_slots(sim, worker, worker->slots - 1);
    if (!sim->is_old)
        worker->claims_at = fmin(worker->claims_at, sim->now + ROUND_TRIP_S);
    else if (isinf(worker->claims_at))
        worker->claims_at = sim->now + sim_uniform(sim, 0, BUFFER_CHECK_S);
}

static double next_arrival_at(const SimActor *actor)
{
    return actor->arrived < actor->jobs.count ? actor->jobs.items[actor->arrived].due_at : INFINITY;
}

static void arrive(Sim *sim, SimActor *actor)
{
    while (next_arrival_at(actor) <= sim->now)
        actor->arrived++;
    for (SimWorker *worker = sim->workers; worker < sim->workers + sim->worker_count; worker++)
        if (isfinite(worker->claims_at))
            worker->claims_at =
                fmin(worker->claims_at, sim->now + sim_uniform(sim, 0, ROUND_TRIP_S));
}

/* Returns false if nothing more happens before that time. */
static bool step(Sim *sim, double until)
{
    SimWorker *worker = NULL;
    SimActor *actor = NULL;
    for (SimWorker *each = sim->workers; each < sim->workers + sim->worker_count; each++) {
        if (MIN(each->claims_at, each->next_end_at) < until) {
            until = MIN(each->claims_at, each->next_end_at);
            worker = each;
        }
    }
    for (SimActor *each = sim->actors; each < sim->actors + sim->actor_count; each++) {
        if (next_arrival_at(each) < until) {
            until = next_arrival_at(each);
            actor = each;
        }
    }
    sim->now = until;
    if (actor)
        arrive(sim, actor);
    else if (worker)
        (worker->next_end_at == until ? end_job : claim)(sim, worker);
    return actor || worker;
}

void sim_run_until(Sim *sim, double until)
{
    while (step(sim, until)) {
    }
}

static bool is_clear(const Sim *sim)
{
    for (const SimActor *actor = sim->actors; actor < sim->actors + sim->actor_count; actor++)
        if (*actor->queue == 'q' && actor->claimed < actor->arrived)
            return false;
    return true;
}

double sim_run_until_clear(Sim *sim, double patience_s)
{
    double start = sim->now;
    while (!is_clear(sim))
        if (!step(sim, start + patience_s))
            return INFINITY;
    return sim->now - start;
}

static FleetJobs describe_job(const Sim *sim, const SimActor *actor, size_t index)
{
    const SimJob *job = &actor->jobs.items[index];
    FleetJobs like = {PENDING, .age = sim->now - job->due_at, .actor = actor->name,
                      .queue = actor->queue};
    if (index >= actor->claimed)
        return like;
    bool has_ended = job->ended_at > 0 && job->ended_at < sim->now;
    like.state = has_ended ? SUCCEEDED : RUNNING;
    like.age = sim->now - (has_ended ? job->ended_at : job->claimed_at);
    like.wait = job->claimed_at - job->due_at;
    like.run = job->ended_at - job->claimed_at;
    like.worker = job->worker + 1;
    return like;
}

Snapshot *sim_snapshot(const Sim *sim, double goal_s)
{
    ARRAY(FleetJobs) jobs = {0};
    Fleet fleet = {0};
    for (int i = 0; i < sim->actor_count; i++) {
        const SimActor *actor = &sim->actors[i];
        fleet.actors[i] = (FleetActor){actor->name, actor->queue, actor->cap};
        for (size_t k = 0; k < actor->arrived; k++)
            ARRAY_PUSH(jobs, describe_job(sim, actor, k));
    }
    for (int i = 0, group = -1; i < sim->worker_count; i++) {
        const SimWorker *worker = &sim->workers[i];
        group += i == 0 || worker->started_at != worker[-1].started_at;
        fleet.workers[group] = (FleetWorkers){fleet.workers[group].count + 1, "q+r",
                                              .up = sim->now - worker->started_at,
                                              .slots = sim->is_old ? 0 : worker->slots};
    }
    fleet.more_jobs = jobs.items;
    fleet.more_job_count = jobs.count;
    Policy policy = policy_standard();
    policy.goal_s = goal_s;
    Snapshot *snapshot = fleet_snapshot(&fleet, &policy, NULL);
    ARRAY_FREE(jobs);
    return snapshot;
}

void sim_free(Sim *sim)
{
    for (int i = 0; i < sim->actor_count; i++)
        ARRAY_FREE(sim->actors[i].jobs);
}
