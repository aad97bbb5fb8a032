#include "analysis/forecast/ahead.h"

#include <math.h>

#include "analysis/forecast/remedy.h"

typedef struct {
    const WaitingGroup *group;
    size_t load;
} Armed;

typedef ARRAY(Armed) ArmedList;

static int compare_soonest_first(const void *a, const void *b)
{
    Instant left = ((const Armed *)a)->group->last_scheduled_at;
    Instant right = ((const Armed *)b)->group->last_scheduled_at;
    return (left > right) - (left < right);
}

static ArmedList list_armed(const QueueLoad *queue, Instant now)
{
    ArmedList list = {0};
    for (size_t i = 0; i < queue->workloads.count; i++) {
        const Workload *workload = queue->workloads.items[i];
        EACH (const WaitingGroup *const, group, workload->armed)
            if ((*group)->first_scheduled_at > now && !isnan(workload->row->slot_time_s) &&
                instant_is_finite((*group)->last_scheduled_at))
                ARRAY_PUSH(list, (Armed){*group, i});
    }
    if (list.count > 0)
        qsort(list.items, list.count, sizeof(Armed), compare_soonest_first);
    return list;
}

/* The queue at some time ahead: its loads, with only armed jobs as their backlog. */
typedef struct {
    ActorLoadRow *rows;
    ActorLoadRow **pointers;
    Scenario scenario;
    CapacityRow present;
} Future;

static void start_future(Future *future, const Scenario *scenario)
{
    size_t count = scenario->loads.count;
    future->rows = allocate(count, sizeof(ActorLoadRow));
    future->pointers = allocate(count, sizeof(ActorLoadRow *));
    for (size_t i = 0; i < count; i++) {
        ActorLoadRow *load = future->pointers[i] = &future->rows[i];
        *load = *scenario->loads.items[i];
        load->backlog = load->arrivals_error = load->next_batch_s = 0;
        load->backlog_since = 0;
        load->first_free_s = NAN;
    }
    future->present = *scenario->present;
    future->present.others_slots = future->present.others_load;
    future->present.others_work_s = 0;
    future->scenario = scenario_of(&future->present, (ActorLoads){future->pointers, count});
}

/* Returns whether the backlog cleared in that time. */
static bool advance(Future *future, double seconds)
{
    double left = 1 - seconds / scenario_clears_in_s(&future->scenario, 0);
    left = left > 0 ? left : 0;
    for (size_t i = 0; i < future->scenario.loads.count; i++)
        future->rows[i].backlog *= left;
    return left == 0;
}

/* A group's jobs come due evenly between its first time and its last. */
static void add_group(Future *future, const Armed *armed, Instant *clock, Overload *wave)
{
    const WaitingGroup *group = armed->group;
    Instant start = MAX(*clock, group->first_scheduled_at);
    if (advance(future, seconds_between(*clock, start)) || wave->jobs == 0)
        *wave = (Overload){.at = start};
    future->rows[armed->load].backlog += group->count;
    wave->jobs += group->count;
    advance(future, seconds_between(start, group->last_scheduled_at));
    *clock = group->last_scheduled_at;
}

static void describe_worst(Overload *wave, const Future *future, const Builder *builder)
{
    Constraint constraint = binding_constraint(&future->scenario);
    Snapshot *snapshot = builder->snapshot;
    Advice made =
        advise(&future->scenario, constraint.limit, constraint.load, snapshot, &snapshot->arena);
    wave->remedy = made.remedy;
    wave->advice = made.advice;
}

Overload find_overload(const QueueLoad *queue, const Scenario *scenario, const Builder *builder)
{
    ArmedList list = list_armed(queue, builder->now);
    Overload worst = {0};
    Future future;
    start_future(&future, scenario);
    /* A queue that cannot carry its arrivals has a trouble of the present. */
    bool keeps_up = scenario->workers > 0 && scenario_clears_in_s(&future.scenario, 0) == 0;
    Overload wave = {0};
    Instant clock = builder->now;
    for (size_t i = 0; keeps_up && i < list.count; i++) {
        add_group(&future, &list.items[i], &clock, &wave);
        if (worst.jobs > 0 && wave.at != worst.at)
            break;
        wave.clears_in_s = scenario_clears_in_s(&future.scenario, 0);
        if (wave.clears_in_s > fmax(scenario->present->goal_s, worst.clears_in_s)) {
            worst = wave;
            describe_worst(&worst, &future, builder);
        }
    }
    scenario_free(&future.scenario);
    free(future.rows);
    free(future.pointers);
    ARRAY_FREE(list);
    return worst;
}
