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
    size_t load;
    double goal_s;
    double from;
    double to;
} Step;

static double *setting_of(Scenario *scenario, Step step)
{
    if (step.change == CHANGE_CAP)
        return &scenario->caps[step.load];
    return step.change == CHANGE_WORKERS ? &scenario->workers : &scenario->queue_cap;
}

static Constraint constraint_of_step(const Scenario *scenario, Step step)
{
    if (step.change == CHANGE_CAP)
        return constraint_of_actor(scenario, step.load);
    return step.change == CHANGE_WORKERS ? constraint_of_workers(scenario)
                                         : constraint_of_queue_cap(scenario);
}

static bool meets_goal(const Scenario *scenario, Step step)
{
    Constraint constraint = constraint_of_step(scenario, step);
    bool is_beyond_its_reach = constraint.load && constraint.limit != LIMIT_ACTOR_CAP;
    double seconds = scenario_in_waves(scenario, &constraint, SIZING_Z_SCORE);
    return is_beyond_its_reach || !(seconds > step.goal_s);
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

/* The changes that together meet a queue's goal. Each number is the least that does. */
typedef struct {
    Scenario changed;
    ARRAY(Step) steps;
    double clears_in_s;
} Plan;

static void add_step(Plan *plan, Change change, size_t load)
{
    Step step = {.change = change, .load = load, .goal_s = plan->changed.present->goal_s};
    step = size_step(&plan->changed, step);
    /* Without a run time there is nothing to size by, but one is more than none. */
    if (change == CHANGE_WORKERS && step.to == 0)
        plan->changed.workers = step.to = 1;
    if (step.to > step.from)
        ARRAY_PUSH(plan->steps, step);
}

/* Workers go first, since they decide whether a cap is ever met. */
static Plan plan_of(const Scenario *scenario)
{
    Plan plan = {.changed = scenario_copy(scenario)};
    add_step(&plan, CHANGE_WORKERS, 0);
    add_step(&plan, CHANGE_QUEUE_CAP, 0);
    for (size_t i = 0; i < scenario->loads.count; i++)
        add_step(&plan, CHANGE_CAP, i);
    plan.clears_in_s = scenario_clears_in_s(&plan.changed, 0);
    return plan;
}

static void plan_free(Plan *plan)
{
    scenario_free(&plan->changed);
    ARRAY_FREE(plan->steps);
}

static const char *subject_of(const Scenario *scenario, Step step)
{
    return step.change == CHANGE_CAP ? scenario->loads.items[step.load]->row.actor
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

/* A cap that limits jobs also hides how many slots the workers have. */
static void describe_enough_workers(Buffer *out, const Scenario *changed, Step first)
{
    buffer_add(out, "; more workers will not help");
    if (changed->present->slots_are_assumed != FLAG_YES || first.to <= changed->workers)
        return;
    double slots = fmin(ceil(first.to / changed->workers), changed->present->slots_per_worker);
    buffer_printf(out, " if each has %s", format_quantity(slots, "slot").text);
}

/* Leads with one step, names the next, and counts any further ones, which are all caps. */
static Advice describe_plan(const Plan *plan, Step first, bool is_in_plan, const Snapshot *snapshot,
                            Arena *arena)
{
    const Scenario *changed = &plan->changed;
    Remedy remedy = remedy_none();
    remedy.change = change_names[first.change];
    remedy.subject = subject_of(changed, first);
    remedy.from = first.from;
    remedy.to = first.to;
    remedy.clears_in_s = plan->clears_in_s;
    remedy_add_command(&remedy, first.change, changed->present, snapshot, arena);
    Buffer text = {0};
    describe_step(&text, changed, first);
    size_t others = plan->steps.count - is_in_plan;
    const Step *next = plan->steps.items;
    if (next && others > 0) {
        next += next->change == first.change && next->load == first.load;
        remedy.then_change = change_names[next->change];
        remedy.then_subject = subject_of(changed, *next);
        remedy.then_to = next->to;
        buffer_add(&text, ", and ");
        describe_step(&text, changed, *next);
    }
    if (others > 1)
        buffer_printf(&text, ", and %s", format_quantity((double)others - 1, "more cap").text);
    if (isfinite(remedy.clears_in_s))
        buffer_printf(&text, ": clear in %s", format_duration(fmax(remedy.clears_in_s, 1)).text);
    if (changed->workers == changed->present->workers)
        describe_enough_workers(&text, changed, first);
    Advice made = {remedy, arena_string(arena, buffer_text(&text))};
    buffer_free(&text);
    return made;
}

Advice advise(const Scenario *scenario, Limit limit, const ActorLoadRow *load,
              const Snapshot *snapshot, Arena *arena)
{
    Plan plan = plan_of(scenario);
    const Step *first = plan.steps.items;
    EACH (const Step, step, plan.steps)
        if ((step->change == CHANGE_QUEUE_CAP && limit == LIMIT_QUEUE_CAP) ||
            (step->change == CHANGE_CAP && scenario->loads.items[step->load] == load))
            first = step;
    Advice made = {.remedy = remedy_none()};
    if (first)
        made = describe_plan(&plan, *first, true, snapshot, arena);
    plan_free(&plan);
    return made;
}

/* The queue's plan, with the actor's cap sized for the actor's own goal. */
static void advise_actor(const Plan *queue_plan, size_t index, double goal_s, Snapshot *snapshot)
{
    Plan plan = *queue_plan;
    ActorLoadRow *load = plan.changed.loads.items[index];
    bool is_in_plan = plan.changed.caps[index] > load->cap;
    plan.changed.caps[index] = load->cap;
    Step step =
        size_step(&plan.changed, (Step){.change = CHANGE_CAP, .load = index, .goal_s = goal_s});
    if (goal_s != plan.changed.present->goal_s) {
        Constraint constraint = constraint_of_actor(&plan.changed, index);
        plan.clears_in_s = scenario_in_waves(&plan.changed, &constraint, 0);
    }
    if (step.to == step.from)
        return;
    Advice made = describe_plan(&plan, step, is_in_plan, snapshot, &snapshot->arena);
    load->remedy = made.remedy;
    load->advice = made.advice;
}

/* What came of the changes that were made outranks what the sums would ask for. */
static void advise_from_changes(ActorLoadRow *load, const CapacityRow *queue, Snapshot *snapshot)
{
    if (load->awaits_measure == FLAG_YES)
        load->advice = ADVICE_TO_WAIT;
    else if (load->best_concurrency > 0)
        load->advice = "find what its jobs wait for: more workers or a higher cap did not help";
    if (isnan(load->next_cap))
        return;
    load->remedy.change = change_names[CHANGE_CAP];
    load->remedy.subject = load->row.actor;
    load->remedy.from = load->cap;
    load->remedy.to = load->next_cap;
    remedy_add_command(&load->remedy, CHANGE_CAP, queue, snapshot, &snapshot->arena);
    load->advice = arena_printf(&snapshot->arena, "cap %s at %s, which %s", load->row.actor,
                                format_count(load->next_cap).text,
                                load->next_cap == load->best_concurrency
                                    ? "did best; more workers will not help"
                                    : "may do better than more workers");
}

bool advice_is_from_changes(const ActorLoadRow *load)
{
    return load->best_concurrency > 0 || load->awaits_measure == FLAG_YES;
}

void advise_actors(const Scenario *scenario, const Policy *policy, Snapshot *snapshot)
{
    Plan plan = {0};
    for (size_t i = 0; i < scenario->loads.count; i++) {
        ActorLoadRow *load = scenario->loads.items[i];
        advise_from_changes(load, scenario->present, snapshot);
        if (load->advice || limit_named(load->limit) != LIMIT_ACTOR_CAP ||
            outlook_named(load->outlook) == OUTLOOK_UNKNOWN)
            continue;
        if (!plan.changed.present)
            plan = plan_of(scenario);
        advise_actor(&plan, i,
                     policy_value_for(policy, &goal_seconds, load->row.queue, load->row.actor),
                     snapshot);
    }
    plan_free(&plan);
}

static double slots_needed(const Scenario *scenario, size_t index)
{
    const ActorLoadRow *load = scenario->loads.items[index];
    double goal_s = scenario->present->goal_s;
    Constraint constraint = constraint_of_actor(scenario, index);
    if (constraint.jobs == 0 && isnan(load->slot_time_s))
        return 0;
    double wanted_per_s = constraint.demand / (constraint.jobs > 0 ? 1 : EASY_LOAD) +
                          constraint.jobs / fmax(goal_s, load->slot_time_s);
    double slots = fmin(wanted_per_s, constraint.supply) * load->slot_time_s;
    /* Jobs that outlast the goal free no slot within it. */
    if (load->run_time_s > goal_s)
        slots += load->running;
    return slots > load->best_concurrency ? load->best_concurrency : slots;
}

double workers_needed(const Scenario *scenario, Outlook outlook)
{
    const CapacityRow *present = scenario->present;
    double slots = 0;
    for (size_t i = 0; i < scenario->loads.count; i++)
        slots += slots_needed(scenario, i);
    /* Jobs that stand still say nothing of what would carry them, except that it is not nobody. */
    if (isnan(slots) || (slots == 0 && outlook != OUTLOOK_CLEAR))
        return present->workers == 0 ? 1 : NAN;
    if (slots > 0)
        slots = fmin(slots, scenario->queue_cap) + present->others_load;
    /* An earlier recording has no proven slots. */
    double each = fmin(present->proven_slots, present->slots_per_worker);
    return fmax(ceil(slots / each), present->workers_in_use);
}
