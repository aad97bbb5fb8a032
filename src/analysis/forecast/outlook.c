#include "analysis/forecast/outlook.h"

#include <math.h>

#include "analysis/forecast/remedy.h"
#include "base/format.h"
#include "base/text.h"
#include "model/commands.h"

/* As things are, the limit is the one that was seen, even if another will bind before the end. */
static Constraint named_constraint(const CapacityRow *row, const Scenario *scenario,
                                   Constraint constraint)
{
    if (row->what_if)
        return constraint;
    const ActorLoadRow *load =
        constraint.load && constraint.jobs > 0 ? constraint.load : scenario_main_load(scenario);
    for (size_t i = 0; !constraint.load && i < scenario->loads.count; i++)
        if (limit_named(scenario->loads.items[i]->limit) == constraint.limit)
            return constraint;
    constraint.load = load;
    constraint.limit = load ? limit_named(load->limit) : LIMIT_NONE;
    return constraint;
}

static void name_limit(CapacityRow *row, const Scenario *scenario, Constraint constraint,
                       Arena *arena)
{
    static const char *const texts[LIMIT_COUNT] = {
        [LIMIT_NONE] = "-", [LIMIT_RATE_LIMIT] = "rate limit", [LIMIT_NO_WORKER] = "no worker"};
    row->limit = limit_names[constraint.limit];
    row->limit_text = texts[constraint.limit];
    row->limit_subject = constraint.limit == LIMIT_NONE ? NULL : row->row.queue;
    if (constraint.limit == LIMIT_QUEUE_CAP)
        row->limit_text = arena_printf(arena, "queue cap %.0f", scenario->queue_cap);
    if (!constraint.load || constraint.limit == LIMIT_WORKERS ||
        constraint.limit == LIMIT_NO_WORKER || constraint.limit == LIMIT_QUEUE_CAP)
        return;
    bool has_bucket = constraint.limit == LIMIT_RATE_LIMIT || constraint.limit == LIMIT_RESERVATION;
    row->limit_subject = has_bucket && constraint.load->bucket ? constraint.load->bucket
                                                               : constraint.load->row.actor;
    if (constraint.limit == LIMIT_ACTOR_CAP)
        row->limit_text =
            arena_printf(arena, "cap %.0f", row->what_if ? constraint.cap : constraint.load->cap);
}

static void time_clearing(CapacityRow *row, const Scenario *scenario, Constraint constraint)
{
    row->clears_in_s = row->clears_in_low_s = row->clears_in_high_s = NAN;
    row->no_clearing_reason = row->outlook;
    if (outlook_named(row->outlook) == OUTLOOK_CLEAR)
        row->no_clearing_reason = "-";
    if (outlook_named(row->outlook) != OUTLOOK_DRAINING)
        return;
    /* The last jobs go with one claim, which may come a little sooner or later. */
    const ActorLoadRow *load = constraint.load ? constraint.load : scenario_main_load(scenario);
    double step_s = constraint.limit == LIMIT_ACTOR_CAP ? load->cap_cycle_s : load->slot_time_s;
    row->no_clearing_reason = NULL;
    row->clears_in_s = scenario_clears_in_s(scenario, 0);
    double slack_s = fmin(step_s / 2, row->clears_in_s / 4);
    row->clears_in_low_s = fmax(scenario_clears_in_s(scenario, -RANGE_Z_SCORE) - slack_s, 0);
    double high_s = scenario_clears_in_s(scenario, RANGE_Z_SCORE) + slack_s;
    row->clears_in_high_s = isfinite(high_s) ? high_s : NAN;
}

static bool can_be_lifted(Limit limit)
{
    return limit == LIMIT_WORKERS || limit == LIMIT_NO_WORKER || limit == LIMIT_ACTOR_CAP ||
           limit == LIMIT_QUEUE_CAP;
}

static void add_remedy(CapacityRow *row, const Scenario *scenario, Constraint constraint,
                       const Snapshot *snapshot, Arena *arena)
{
    Outlook outlook = outlook_named(row->outlook);
    Advice made = {.remedy = remedy_none()};
    bool misses_goal = outlook != OUTLOOK_CLEAR && outlook != OUTLOOK_UNKNOWN &&
                       !(row->clears_in_s <= row->goal_s);
    const ActorLoadRow *largest = constraint.load ? constraint.load : scenario_main_load(scenario);
    if (!row->what_if && largest)
        row->after_change = largest->after_change;
    if (misses_goal && !row->what_if && largest && advice_is_from_changes(largest))
        made = (Advice){largest->remedy, largest->advice};
    else if (misses_goal && can_be_lifted(constraint.limit))
        made = advise(scenario, constraint.limit, constraint.load, snapshot, arena);
    row->remedy = made.remedy;
    row->advice = made.advice;
    /* The remedy has some slack, and two numbers for one need would only raise doubt. */
    if (text_equal(made.remedy.change, change_names[CHANGE_WORKERS]) && !made.remedy.then_change &&
        row->slots_are_assumed != FLAG_YES && !isnan(row->workers_needed))
        row->workers_needed = made.remedy.to;
}

void outlook_fill(CapacityRow *row, const Scenario *scenario, const Snapshot *snapshot,
                  Arena *arena)
{
    Constraint constraint = binding_constraint(scenario);
    Outlook outlook = constraint_outlook(&constraint);
    const ActorLoadRow *largest = scenario_main_load(scenario);
    if (outlook == OUTLOOK_CLEAR && largest)
        outlook = OUTLOOK_UNKNOWN;
    /* Jobs of unknown length have no time to clear, but the counts can still show growth. */
    Constraint rates = constraint_of_rates(row);
    if (isnan(constraint.work) && !row->what_if && constraint_outlook(&rates) == OUTLOOK_GROWING)
        outlook = OUTLOOK_GROWING;
    if (!largest && !row->what_if)
        outlook = OUTLOOK_CLEAR;
    if (largest && scenario->workers == 0)
        outlook = OUTLOOK_STUCK;
    constraint = named_constraint(row, scenario, constraint);
    if (outlook == OUTLOOK_CLEAR)
        constraint = (Constraint){.limit = LIMIT_NONE};
    row->outlook = outlook_names[outlook];
    name_limit(row, scenario, constraint, arena);
    time_clearing(row, scenario, constraint);
    row->headroom = scenario_headroom(scenario);
    row->workers_needed = workers_needed(scenario, outlook);
    add_remedy(row, scenario, constraint, snapshot, arena);
}
