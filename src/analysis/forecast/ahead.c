#include "analysis/forecast/ahead.h"

#include <math.h>

#include "analysis/forecast/remedy.h"

typedef struct {
    const WaitingGroup *group;
    size_t load;
} Armed;

static int compare_soonest_first(const void *a, const void *b)
{
    return compare_instants(&((const Armed *)a)->group->last_scheduled_at,
                            &((const Armed *)b)->group->last_scheduled_at);
}

/* Adds a group's work to what a limit has left, in seconds from now. Its jobs come due evenly. */
static double add_work(double *clears_at_s, double from_s, double work, Constraint limit)
{
    return *clears_at_s = fmax(*clears_at_s, from_s) + work / (limit.later_supply - limit.demand);
}

/* The remedy is for what is left of the wave when its last job comes due. */
static void advise_on_wave(Overload *wave, const Scenario *scenario, const Armed *first,
                           const Armed *last, Snapshot *snapshot)
{
    size_t count = scenario->loads.count;
    ActorLoadRow *rows = allocate(count, sizeof(ActorLoadRow));
    ActorLoadRow **loads = allocate(count, sizeof(ActorLoadRow *));
    for (size_t i = 0; i < count; i++) {
        rows[i] = *scenario->loads.items[i];
        rows[i].backlog = rows[i].arrivals_error = rows[i].next_batch_s = 0;
        rows[i].backlog_since = wave->at;
        rows[i].first_free_s = NAN;
        loads[i] = &rows[i];
    }
    double arriving_s = seconds_between(wave->at, last->group->last_scheduled_at);
    for (const Armed *armed = first; armed <= last; armed++)
        rows[armed->load].backlog += armed->group->count / (1 + arriving_s / wave->clears_in_s);
    CapacityRow present = *scenario->present;
    present.others_slots = present.others_load;
    Scenario then = scenario_of(&present, (ActorLoads){loads, count});
    Constraint binding = binding_constraint(&then);
    Advice made = advise(&then, binding.limit, binding.load, snapshot, &snapshot->arena);
    wave->remedy = made.remedy;
    wave->advice = made.advice;
    scenario_free(&then);
    free(rows);
    free(loads);
}

Overload find_overload(const QueueLoad *queue, const Scenario *scenario, const Builder *builder)
{
    Constraint slots = constraint_of_workers(scenario);
    slots.later_supply = fmin(slots.later_supply, scenario->queue_cap);
    /* A queue that cannot carry its arrivals has a trouble of the present. */
    if (scenario->workers == 0 || scenario_headroom(scenario) <= 1)
        return (Overload){0};
    ARRAY(Armed) list = {0};
    for (size_t i = 0; i < queue->workloads.count; i++)
        EACH (const WaitingGroup *const, group, queue->workloads.items[i]->armed)
            if (!isnan(scenario->loads.items[i]->slot_time_s))
                ARRAY_PUSH(list, (Armed){*group, i});
    if (list.count > 0)
        qsort(list.items, list.count, sizeof(Armed), compare_soonest_first);
    double *own_s = allocate(scenario->loads.count, sizeof *own_s);
    double shared_s = 0;
    double clears_at_s = 0;
    double jobs = 0;
    const Armed *first = list.items;
    const Armed *last = NULL;
    Overload worst = {0};
    EACH (const Armed, armed, list) {
        const WaitingGroup *group = armed->group;
        double from_s = seconds_between(builder->now, group->first_scheduled_at);
        if (from_s >= clears_at_s && last)
            break;
        if (from_s >= clears_at_s) {
            first = armed;
            jobs = 0;
        }
        jobs += group->count;
        Constraint own = constraint_of_actor(scenario, armed->load);
        clears_at_s = fmax(clears_at_s, add_work(&own_s[armed->load], from_s, group->count, own));
        clears_at_s = fmax(
            clears_at_s, add_work(&shared_s, from_s, group->count * own.load->slot_time_s, slots));
        double left_s = clears_at_s - seconds_between(builder->now, group->last_scheduled_at);
        if (left_s > fmax(scenario->present->goal_s, worst.clears_in_s)) {
            worst = (Overload){
                .at = first->group->first_scheduled_at, .jobs = jobs, .clears_in_s = left_s};
            last = armed;
        }
    }
    if (last)
        advise_on_wave(&worst, scenario, first, last, builder->snapshot);
    free(own_s);
    ARRAY_FREE(list);
    return worst;
}
