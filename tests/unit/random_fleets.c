#include "random_fleets.h"

#include "base/text.h"

/* What is drawn for a fleet. Its trouble begins after a calm, and it is read some time into that.
 */
typedef struct {
    int workers;
    int slots;
    double run_s;
    double trouble_at;
    double change_at; /* of its workers, its cap or its run time, if one changes */
    double read_at;
    double goal_s;
    double patience_s;
    double overload; /* arrivals over capacity; 0 if the trouble is a bulk */
    enum { SAME, MORE_WORKERS, HIGHER_CAP, OTHER_RUN_TIME } change;
} Shape;

static bool chance(Sim *sim, double share)
{
    return sim_uniform(sim, 0, 1) < share;
}

static double log_uniform(Sim *sim, double low, double high)
{
    return exp(sim_uniform(sim, log(low), log(high)));
}

static Shape draw_shape(Sim *sim)
{
    Shape shape = {.workers = (int)sim_uniform(sim, 1, 6)};
    shape.slots = (int)sim_uniform(sim, 1, 11);
    /* No fleet does over about five jobs a second, which keeps the test quick. */
    shape.run_s = log_uniform(sim, 0.2, 8) * shape.workers * shape.slots;
    double pace_s = fmax(shape.run_s, 20);
    shape.trouble_at = sim_uniform(sim, 1, 12) * pace_s;
    shape.change_at = shape.trouble_at + sim_uniform(sim, 1, 4) * pace_s;
    shape.read_at = shape.change_at + sim_uniform(sim, 0.5, 4) * pace_s;
    shape.goal_s = 4 * pace_s;
    shape.patience_s = 60 * pace_s;
    shape.overload = chance(sim, 0.3) ? sim_uniform(sim, 1.4, 2.5) : 0;
    shape.change = chance(sim, 0.4) ? (int)sim_uniform(sim, 1, 4) : SAME;
    return shape;
}

static int compare_due(const void *a, const void *b)
{
    double difference = ((const SimJob *)a)->due_at - ((const SimJob *)b)->due_at;
    return (difference > 0) - (difference < 0);
}

static void draw_actor(Sim *sim, const Shape *shape, int index)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    SimActor *actor = &sim->actors[index];
    *actor = (SimActor){names[index], index > 0 && chance(sim, 0.4) ? "r" : "q"};
    double slots = shape->workers * shape->slots;
    double run_s = shape->run_s * (index > 0 ? log_uniform(sim, 0.4, 2) : 1);
    double spread = sim_uniform(sim, 0.05, 0.9);
    double per_s = slots / sim->actor_count / run_s;
    if (chance(sim, 0.35)) {
        actor->cap = ceil(sim_uniform(sim, 0.1, 0.8) * slots);
        per_s = fmin(per_s, actor->cap / (run_s + (sim->is_old ? 2.5 : 0)));
    }
    bool has_trouble = index == 0 || chance(sim, 0.4);
    double calm = chance(sim, 0.6) ? sim_uniform(sim, 0.1, 0.6) : 0;
    double later = has_trouble && shape->overload > 0 ? shape->overload * sim->actor_count : calm;
    int batch = chance(sim, 0.2) ? (int)ceil(per_s * later * sim_uniform(sim, 10, 40)) : 0;
    for (double at = 0; at < shape->trouble_at && calm > 0;) {
        sim_add_job(sim, index, at, run_s, spread);
        at -= log(1 - erand48(sim->seed)) / (per_s * calm);
    }
    for (double at = shape->trouble_at; at < shape->read_at + shape->patience_s && later > 0;) {
        for (int i = 0; i < MAX(batch, 1); i++)
            sim_add_job(sim, index, at, run_s, spread);
        at += (batch > 0 ? batch : -log(1 - erand48(sim->seed))) / (per_s * later);
    }
    double bulk_s = shape->read_at - shape->trouble_at + sim_uniform(sim, 1, 4) * shape->goal_s;
    for (int i = 0; has_trouble && shape->overload == 0 && i < per_s * bulk_s; i++)
        sim_add_job(sim, index, shape->trouble_at, run_s, spread);
    if (actor->jobs.count > 0)
        qsort(actor->jobs.items, actor->jobs.count, sizeof(SimJob), compare_due);
}

static void make_change(Sim *sim, const Shape *shape)
{
    SimActor *actor = &sim->actors[0];
    double factor = chance(sim, 0.5) ? 2 : 0.5;
    if (shape->change == MORE_WORKERS)
        sim_add_workers(sim, (shape->workers + 1) / 2, shape->slots);
    if (shape->change == HIGHER_CAP)
        actor->cap = ceil(1.5 * actor->cap);
    for (size_t i = actor->claimed; shape->change == OTHER_RUN_TIME && i < actor->jobs.count; i++)
        actor->jobs.items[i].run_s *= factor;
}

typedef ARRAY(double) Samples;

typedef struct {
    Samples timed, errors, in_range, widths, false_draining, limit_named, worked, wasted, no_gain,
        run_errors;
} Results;

/* The jobs that are in a slot keep their ends, and the others get new ones, so runs do not mix. */
static double clears_after(const Sim *present, const Shape *shape, const Remedy *remedy,
                           double share)
{
    Sim sim = *present;
    const char *changes[] = {remedy->change, remedy->then_change};
    const char *subjects[] = {remedy->subject, remedy->then_subject};
    double numbers[] = {floor(remedy->to * share), remedy->then_to};
    for (int i = 0; i < 2 && changes[i]; i++) {
        if (text_equal(changes[i], "workers"))
            sim_add_workers(&sim, (int)numbers[i] - sim.worker_count, shape->slots);
        else
            sim.actors[*subjects[i] - 'a'].cap = fmax(numbers[i], 1);
    }
    return sim_run_until_clear(&sim, remedy->change ? 2 * shape->goal_s : shape->patience_s);
}

static void score_time(Results *results, const CapacityRow *said, double true_s)
{
    if (isinf(true_s)) {
        ARRAY_PUSH(results->false_draining, !isnan(said->clears_in_s));
        return;
    }
    ARRAY_PUSH(results->timed, !isnan(said->clears_in_s));
    if (isnan(said->clears_in_s))
        return;
    ARRAY_PUSH(results->errors, fabs(log(fmax(said->clears_in_s, 1) / true_s)));
    ARRAY_PUSH(results->in_range,
               true_s >= said->clears_in_low_s && !(true_s > said->clears_in_high_s));
    ARRAY_PUSH(results->widths,
               fmin(log(said->clears_in_high_s / said->clears_in_low_s), INFINITY));
}

static void score_measures(Results *results, const Sim *sim, const Shape *shape,
                           const Snapshot *snapshot)
{
    const CapacityRow *said = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    bool no_gain = false;
    EACH_ROW (const ActorLoadRow, load, snapshot, TABLE_ACTOR_LOADS)
        no_gain |= load->best_concurrency > 0;
    ARRAY_PUSH(results->no_gain, no_gain);
    double caps = 0;
    for (int i = 0; i < sim->actor_count; i++)
        caps += sim->actors[i].cap;
    if (caps == 0 || (sim->actor_count == 1 && caps < sim->worker_count * shape->slots))
        ARRAY_PUSH(results->limit_named,
                   text_equal(said->limit, caps > 0 ? "actor_cap" : "workers"));
    if (sim->actor_count == 1 && shape->change != OTHER_RUN_TIME && !isnan(said->run_time_s))
        ARRAY_PUSH(results->run_errors, fabs(log(said->run_time_s / shape->run_s)));
}

static void score_fleet(Results *results, int seed)
{
    Sim sim = {.is_old = seed % 2,
               .seed = {0x330e, (unsigned short)seed, (unsigned short)(seed * 40503U)}};
    sim.actor_count = (int)log_uniform(&sim, 1, 4);
    Shape shape = draw_shape(&sim);
    for (int i = 0; i < sim.actor_count; i++)
        draw_actor(&sim, &shape, i);
    sim_add_workers(&sim, shape.workers, shape.slots);
    sim_run_until(&sim, shape.change_at);
    make_change(&sim, &shape);
    sim_run_until(&sim, shape.read_at);
    Snapshot *snapshot = sim_snapshot(&sim, shape.goal_s);
    const CapacityRow *said = snapshot_find(snapshot, TABLE_CAPACITY, "q");
    double true_s = clears_after(&sim, &shape, &(Remedy){0}, 1);
    /* One that is all but gone needs no forecast. */
    if (true_s > shape.goal_s / 4) {
        score_time(results, said, true_s);
        score_measures(results, &sim, &shape, snapshot);
    }
    if (said->remedy.change) {
        ARRAY_PUSH(results->worked,
                   clears_after(&sim, &shape, &said->remedy, 1) <= 1.25 * shape.goal_s);
        ARRAY_PUSH(results->wasted,
                   clears_after(&sim, &shape, &said->remedy, 2.0 / 3) <= shape.goal_s);
    }
    snapshot_release(snapshot);
    sim_free(&sim);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double mean_of(Samples samples)
{
    double sum = 0;
    EACH (const double, sample, samples)
        sum += *sample;
    return sum / (double)samples.count;
}

static double quantile_of(Samples samples, double share)
{
    if (samples.count == 0)
        return NAN;
    qsort(samples.items, samples.count, sizeof(double), compare_numbers);
    return samples.items[(size_t)(share * (double)samples.count)];
}

ForecastScore score_random_fleets(int first_seed, int count)
{
    Results results = {0};
    for (int i = 0; i < count; i++)
        score_fleet(&results, first_seed + i);
    ForecastScore score = {.timed = mean_of(results.timed),
                           .median_error = quantile_of(results.errors, 0.5),
                           .high_error = quantile_of(results.errors, 0.9),
                           .in_range = mean_of(results.in_range),
                           .range_width = quantile_of(results.widths, 0.5),
                           .false_draining = mean_of(results.false_draining),
                           .limit_named = mean_of(results.limit_named),
                           .remedy_worked = mean_of(results.worked),
                           .remedy_wasted = mean_of(results.wasted),
                           .false_no_gain = mean_of(results.no_gain),
                           .run_time_error = quantile_of(results.run_errors, 0.9)};
    Samples all[] = {results.timed,          results.errors,      results.in_range, results.widths,
                     results.false_draining, results.limit_named, results.worked,   results.wasted,
                     results.no_gain,        results.run_errors};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free(all[i].items);
    return score;
}
