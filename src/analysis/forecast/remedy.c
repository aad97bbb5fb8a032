#include "analysis/forecast/remedy.h"

#include <math.h>

#include "base/format.h"
#include "model/commands.h"

/* Standard errors of slack, so that about three remedies in four meet the goal itself. */
#define SIZING_Z_SCORE 0.7
#define LARGEST_CHANGE 1e6
/* Above this share of its slots, a queue's waits rise steeply. */
#define EASY_LOAD 0.85

typedef struct {
    Change change;
    size_t flow;
    double from;
    double to;
} Step;

static double *setting_of(Scenario *scenario, Step step)
{
    if (step.change == CHANGE_CAP)
        return &scenario->caps[step.flow];
    return step.change == CHANGE_WORKERS ? &scenario->workers : &scenario->queue_cap;
}

static Constraint constraint_of_step(const Scenario *scenario, Step step)
{
    if (step.change == CHANGE_CAP)
        return constraint_of_actor(scenario, step.flow);
    return step.change == CHANGE_WORKERS ? constraint_of_workers(scenario)
                                         : constraint_of_queue_cap(scenario);
}

static bool meets_goal(const Scenario *scenario, Step step)
{
    Constraint constraint = constraint_of_step(scenario, step);
    bool is_beyond_its_reach = constraint.flow && constraint.limit != LIMIT_ACTOR_CAP;
    double seconds =
        scenario_in_waves(scenario, constraint_clears_in_s(&constraint, SIZING_Z_SCORE));
    return is_beyond_its_reach || !(seconds > scenario->present->goal_s);
}

/* Leaves the setting at the least value from its present one on that meets the goal. */
static Step size_step(Scenario *scenario, Step step)
{
    double *setting = setting_of(scenario, step);
    step.from = step.to = *setting;
    if (isnan(*setting) || meets_goal(scenario, step))
        return step;
    double failing = *setting;
    for (step.to = LARGEST_CHANGE; step.to - failing > 1;) {
        *setting = floor((failing + step.to) / 2);
        *(meets_goal(scenario, step) ? &step.to : &failing) = *setting;
    }
    *setting = step.to = step.to < LARGEST_CHANGE ? step.to : step.from;
    return step;
}

typedef ARRAY(Step) Steps;

static void add_step(Steps *steps, Step step, bool leads)
{
    if (!(step.to > step.from))
        return;
    ARRAY_PUSH(*steps, step);
    /* The others keep their order, so that only caps come after the second. */
    for (size_t i = steps->count - 1; leads && i > 0; i--) {
        steps->items[i] = steps->items[i - 1];
        steps->items[i - 1] = step;
    }
}

/* Workers go first, since they decide whether a cap is ever met. */
static Steps size_steps(Scenario *scenario, Limit limit, const ActorLoadRow *flow)
{
    Steps steps = {0};
    Step workers = size_step(scenario, (Step){.change = CHANGE_WORKERS});
    /* Without a run time there is nothing to size by, but one is more than none. */
    if (workers.from == 0 && workers.to == 0)
        scenario->workers = workers.to = 1;
    add_step(&steps, workers, false);
    add_step(&steps, size_step(scenario, (Step){.change = CHANGE_QUEUE_CAP}),
             limit == LIMIT_QUEUE_CAP);
    for (size_t i = 0; i < scenario->flows.count; i++)
        add_step(&steps, size_step(scenario, (Step){.change = CHANGE_CAP, .flow = i}),
                 limit == LIMIT_ACTOR_CAP && scenario->flows.items[i] == flow);
    return steps;
}

static const char *subject_of(const Scenario *scenario, Step step)
{
    return step.change == CHANGE_CAP ? scenario->flows.items[step.flow]->row.actor
                                     : scenario->present->row.queue;
}

static void describe_step(Buffer *out, const Scenario *scenario, Step step)
{
    Label from = format_count(step.from);
    Label to = format_count(step.to);
    Label added = format_quantity(step.to - step.from, "worker");
    const CapacityRow *present = scenario->present;
    if (present->slots_are_assumed == FLAG_YES && step.from > 0)
        added = label_printf("%s of %.0f slots", added.text, present->slots_per_worker);
    if (step.change == CHANGE_WORKERS && step.from == 0)
        buffer_printf(out, "start %s on this queue", added.text);
    else if (step.change == CHANGE_WORKERS)
        buffer_printf(out, "add %s, from %s to %s", added.text, from.text, to.text);
    else if (step.change == CHANGE_CAP)
        buffer_printf(out, "raise %s's cap from %s to %s", subject_of(scenario, step), from.text,
                      to.text);
    else
        buffer_printf(out, "raise the queue's cap from %s to %s", from.text, to.text);
}

/* A cap that holds jobs back also hides how many slots the workers have. */
static void describe_enough_workers(Buffer *out, const Scenario *changed, Step first)
{
    buffer_add(out, "; more workers will not help");
    if (changed->present->slots_are_assumed != FLAG_YES || first.to <= changed->workers)
        return;
    double slots = fmin(ceil(first.to / changed->workers), changed->present->slots_per_worker);
    buffer_printf(out, " if each has %s", format_quantity(slots, "slot").text);
}

static const char *describe_steps(const Scenario *changed, const Steps *steps, double seconds,
                                  Arena *arena)
{
    Buffer text = {0};
    describe_step(&text, changed, steps->items[0]);
    if (steps->count > 1) {
        buffer_add(&text, ", and ");
        describe_step(&text, changed, steps->items[1]);
    }
    if (steps->count > 2)
        buffer_printf(&text, ", and %s",
                      format_quantity((double)steps->count - 2, "more cap").text);
    if (isfinite(seconds))
        buffer_printf(&text, ": clear in %s", format_duration(fmax(seconds, 1)).text);
    if (changed->workers == changed->present->workers)
        describe_enough_workers(&text, changed, steps->items[0]);
    const char *advice = arena_string(arena, buffer_text(&text));
    buffer_free(&text);
    return advice;
}

Advice advise(const Scenario *scenario, Limit limit, const ActorLoadRow *flow,
              const Snapshot *snapshot, Arena *arena)
{
    Scenario changed = scenario_copy(scenario);
    Steps steps = size_steps(&changed, limit, flow);
    Advice made = {.remedy = remedy_none()};
    if (steps.count > 0) {
        Step first = steps.items[0];
        made.remedy.change = change_names[first.change];
        made.remedy.subject = subject_of(scenario, first);
        made.remedy.from = first.from;
        made.remedy.to = first.to;
        made.remedy.clears_in_s = scenario_clears_in_s(&changed, 0);
        made.advice = describe_steps(&changed, &steps, made.remedy.clears_in_s, arena);
        remedy_add_command(&made.remedy, first.change, scenario->present, snapshot, arena);
    }
    if (steps.count > 1) {
        made.remedy.then_change = change_names[steps.items[1].change];
        made.remedy.then_subject = subject_of(scenario, steps.items[1]);
        made.remedy.then_to = steps.items[1].to;
    }
    ARRAY_FREE(steps);
    scenario_free(&changed);
    return made;
}

double workers_needed(const Scenario *scenario)
{
    const CapacityRow *present = scenario->present;
    double slots = 0;
    for (size_t i = 0; i < scenario->flows.count; i++) {
        const ActorLoadRow *flow = scenario->flows.items[i];
        Constraint constraint = constraint_of_actor(scenario, i);
        double wanted_per_s = constraint.demand / (constraint.jobs > 0 ? 1 : EASY_LOAD) +
                              constraint.jobs / fmax(present->goal_s, flow->slot_time_s);
        /* A worker that is stopped takes its running jobs with it. */
        double running = flow->run_time_s > present->goal_s ? flow->running : 0;
        if (constraint.jobs > 0 || !isnan(flow->slot_time_s))
            slots += fmin(wanted_per_s, constraint.supply) * flow->slot_time_s;
        slots += running;
    }
    /* Jobs that stand still say nothing of what would carry them. */
    if (slots == 0 && outlook_named(present->outlook) != OUTLOOK_CLEAR)
        return NAN;
    if (slots == 0 || isnan(slots))
        return slots;
    slots = fmin(slots, scenario->queue_cap) + present->others_load;
    return ceil(slots / present->slots_per_worker);
}
