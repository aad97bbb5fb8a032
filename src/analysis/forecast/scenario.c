#include "analysis/forecast/scenario.h"

#include <math.h>
#include <string.h>

/* What no sample shows: the machines, and the jobs still to come. */
#define LEAST_PACE_ERROR 0.03
/* Supply and demand that differ by less than this share of the supply are level. */
#define STEADY_SHARE 0.05
/* Above this relative error, the outlook is unknown. */
#define UNKNOWN_SHARE 0.3
/*
 * Old workers claim unevenly, so under a cap above one worker's slots, jobs wait in one's buffer
 * while another has a slot free. This share of those further places is in use, as measured in
 * simulation.
 */
#define USED_PLACES 0.6

Scenario scenario_of(const CapacityRow *present, ActorLoads loads)
{
    Scenario scenario = {.present = present,
                         .loads = loads,
                         .workers = present->workers,
                         .queue_cap = present->queue_cap,
                         .caps = allocate(loads.count, sizeof(double))};
    for (size_t i = 0; i < loads.count; i++)
        scenario.caps[i] = loads.items[i]->cap;
    return scenario;
}

Scenario scenario_copy(const Scenario *scenario)
{
    Scenario copy = *scenario;
    copy.caps = allocate(copy.loads.count, sizeof(double));
    memcpy(copy.caps, scenario->caps, copy.loads.count * sizeof(double));
    return copy;
}

void scenario_free(Scenario *scenario)
{
    free(scenario->caps);
}

static double slots_of(const Scenario *scenario)
{
    return scenario->workers * scenario->present->slots_per_worker;
}

/* An old worker claims a second job for each slot, into its buffer. */
static double claims_per_slot(const Scenario *scenario)
{
    return scenario->present->prefetches == FLAG_YES ? 2 : 1;
}

static double backlog_of(const ActorLoadRow *load)
{
    return load->backlog_since == INSTANT_NONE ? 0 : load->backlog;
}

/* With one worker, the constraint of its slots covers what its buffer takes. */
static double places_in_use(const Scenario *scenario, double cap, double workers)
{
    if (scenario->present->prefetches != FLAG_YES || workers < 2)
        return cap;
    return cap - (1 - USED_PLACES) * fmax(cap - scenario->present->slots_per_worker, 0);
}

static double rate_under_cap(const Scenario *scenario, size_t index)
{
    const ActorLoadRow *load = scenario->loads.items[index];
    double cap = scenario->caps[index];
    if (cap == 0)
        return 0;
    bool is_as_measured = cap == load->cap && limit_named(load->limit) == LIMIT_ACTOR_CAP;
    if (isnan(cap) || (cap >= claims_per_slot(scenario) * slots_of(scenario) && !is_as_measured))
        return INFINITY;
    double places = places_in_use(scenario, cap, scenario->workers);
    /* A cycle that was measured has today's loss in it. */
    if (limit_named(load->limit) == LIMIT_ACTOR_CAP)
        places *= load->cap / places_in_use(scenario, load->cap, scenario->present->workers);
    return places / load->cap_cycle_s;
}

static void add_batches(Constraint *constraint, const ActorLoadRow *load, double weight)
{
    if (!(load->batches_per_s > 0))
        return;
    constraint->batch_demand += load->batches_per_s * weight;
    constraint->batch_head_start += load->batches_per_s * weight * load->next_batch_s;
}

Constraint constraint_of_actor(const Scenario *scenario, size_t index)
{
    const ActorLoadRow *load = scenario->loads.items[index];
    Constraint constraint = {.limit = scenario->caps[index] == 0 ? LIMIT_PAUSED : LIMIT_ACTOR_CAP,
                             .load = load,
                             .cap = scenario->caps[index],
                             .jobs = backlog_of(load),
                             .supply = rate_under_cap(scenario, index),
                             .demand = load->arrivals_per_s};
    add_batches(&constraint, load, 1);
    /* The places that a higher cap adds are taken at once. */
    constraint.work = constraint.jobs - fmax(scenario->caps[index] - load->cap, 0);
    if (load->top_rate <= constraint.supply ||
        (isnan(constraint.supply) && !isnan(load->top_rate))) {
        constraint.limit = limit_named(load->limit);
        constraint.supply = load->top_rate;
        constraint.work = constraint.jobs;
    }
    if (isfinite(constraint.supply))
        constraint.error = hypot(load->arrivals_error,
                                 constraint.supply * hypot(load->pace_error, LEAST_PACE_ERROR));
    constraint.later_supply = constraint.supply;
    return constraint;
}

/* The queue's jobs as slot time. Returns the share by which their pace may be off. */
static double add_slot_time(const Scenario *scenario, Constraint *constraint)
{
    double weight = 0;
    double pace_error = 0;
    for (size_t i = 0; i < scenario->loads.count; i++) {
        const ActorLoadRow *load = scenario->loads.items[i];
        double jobs = backlog_of(load);
        /* Jobs that their own limit has stopped ask nothing of the workers. */
        if (load->top_rate == 0 || scenario->caps[i] == 0 ||
            (jobs == 0 && isnan(load->slot_time_s)))
            continue;
        double arrivals_per_s = fmin(load->arrivals_per_s, load->top_rate);
        constraint->jobs += jobs;
        constraint->work += jobs * load->slot_time_s;
        constraint->demand += arrivals_per_s * load->slot_time_s;
        if (isnan(load->top_rate))
            add_batches(constraint, load, load->slot_time_s);
        constraint->error = hypot(constraint->error, load->arrivals_error * load->slot_time_s);
        weight += jobs * load->slot_time_s;
        pace_error = hypot(pace_error, jobs * load->slot_time_s * load->pace_error);
    }
    return hypot(fmax(pace_error / weight, 0), LEAST_PACE_ERROR);
}

static Constraint constraint_of_slots(const Scenario *scenario, Limit limit, double slots,
                                      double added)
{
    Constraint constraint = {.limit = limit, .supply = slots, .later_supply = slots};
    double pace_error = add_slot_time(scenario, &constraint);
    constraint.error = hypot(constraint.error, slots * pace_error);
    if (constraint.jobs > 0 && added > 0)
        constraint.work *= 1 - added / constraint.jobs;
    return constraint;
}

Constraint constraint_of_workers(const Scenario *scenario)
{
    const CapacityRow *present = scenario->present;
    double slots = slots_of(scenario);
    /* Workers that go take their share of the other queues' work with them. */
    double kept = fmin(scenario->workers / present->workers, 1);
    double added = (scenario->workers - present->workers) * present->slots_per_worker;
    Constraint constraint = constraint_of_slots(
        scenario, scenario->workers > 0 ? LIMIT_WORKERS : LIMIT_NO_WORKER,
        fmax(slots - present->others_slots * kept, 0), added * claims_per_slot(scenario));
    constraint.later_supply = fmax(slots - present->others_load * kept, constraint.supply);
    constraint.other_work = present->others_work_s * kept;
    return constraint;
}

Constraint constraint_of_queue_cap(const Scenario *scenario)
{
    if (isnan(scenario->queue_cap))
        return (Constraint){.limit = LIMIT_QUEUE_CAP, .supply = INFINITY, .later_supply = INFINITY};
    return constraint_of_slots(scenario, LIMIT_QUEUE_CAP, scenario->queue_cap,
                               scenario->queue_cap - scenario->present->queue_cap);
}

Constraint constraint_of_rates(const CapacityRow *row)
{
    double jobs = row->backlog_since == INSTANT_NONE ? 0 : row->due + row->held_back;
    double per_s = row->arrivals_per_s + row->departures_per_s;
    return (Constraint){.jobs = jobs,
                        .work = jobs,
                        .supply = row->departures_per_s,
                        .later_supply = row->departures_per_s,
                        .demand = row->arrivals_per_s,
                        .error = sqrt(per_s / row->basis_s)};
}

/* No batch comes until the next, so a backlog clears sooner than their mean rate would let it. */
static double seconds_for(const Constraint *constraint, double work, double spare)
{
    if (spare <= 0)
        return INFINITY;
    return fmax(work / (spare + constraint->batch_demand),
                (work - constraint->batch_head_start) / spare);
}

double constraint_clears_in_s(const Constraint *constraint, double z_score)
{
    if (constraint->jobs == 0)
        return constraint->demand - constraint->error > constraint->later_supply ? INFINITY : 0;
    if (constraint->later_supply == 0)
        return INFINITY;
    double demand = constraint->demand + z_score * constraint->error;
    double work = fmax(constraint->work, 0);
    if (isnan(constraint->work + constraint->supply + demand))
        return NAN;
    return fmin(
        seconds_for(constraint, work, constraint->supply - demand),
        seconds_for(constraint, work + constraint->other_work, constraint->later_supply - demand));
}

Outlook constraint_outlook(const Constraint *constraint)
{
    double seconds = constraint_clears_in_s(constraint, 0);
    double spare = constraint->later_supply - constraint->demand;
    double noise = STEADY_SHARE * constraint->later_supply;
    if (isnan(seconds))
        return OUTLOOK_UNKNOWN;
    if (constraint->jobs == 0)
        return isinf(seconds) ? OUTLOOK_GROWING : OUTLOOK_CLEAR;
    if (constraint->later_supply == 0)
        return OUTLOOK_STUCK;
    if (isinf(spare) || spare > fmin(constraint->error, 2 * noise))
        return OUTLOOK_DRAINING;
    if (-spare > fmax(constraint->error, noise))
        return OUTLOOK_GROWING;
    return constraint->error > UNKNOWN_SHARE * constraint->later_supply ? OUTLOOK_UNKNOWN
                                                                        : OUTLOOK_STEADY;
}

/* What never clears outranks what is unknown, and that outranks any time. */
static bool takes_longer(const Constraint *constraint, const Constraint *other)
{
    double seconds = constraint_clears_in_s(constraint, 0);
    double other_s = constraint_clears_in_s(other, 0);
    if (isinf(seconds) && isinf(other_s)) {
        double share = constraint->later_supply / constraint->demand;
        double other_share = other->later_supply / other->demand;
        bool is_tighter =
            share < other_share || (constraint->later_supply == 0 && other->later_supply > 0);
        return constraint->jobs > other->jobs / 2 &&
               (is_tighter || other->jobs < constraint->jobs / 2);
    }
    if (isinf(seconds) || isinf(other_s))
        return isinf(seconds);
    return isnan(seconds) ? !isnan(other_s) : seconds > other_s;
}

Constraint binding_constraint(const Scenario *scenario)
{
    Constraint binding = constraint_of_workers(scenario);
    for (size_t i = 0; scenario->workers > 0 && i <= scenario->loads.count; i++) {
        Constraint constraint = i < scenario->loads.count ? constraint_of_actor(scenario, i)
                                                          : constraint_of_queue_cap(scenario);
        if (takes_longer(&constraint, &binding))
            binding = constraint;
    }
    return binding;
}

const ActorLoadRow *scenario_main_load(const Scenario *scenario)
{
    const ActorLoadRow *largest = NULL;
    double most = 0;
    EACH (ActorLoadRow *const, load, scenario->loads) {
        /* Jobs of unknown length count as a second each. */
        double work_s =
            backlog_of(*load) * (isnan((*load)->slot_time_s) ? 1 : (*load)->slot_time_s);
        largest = work_s > most ? *load : largest;
        most = fmax(most, work_s);
    }
    return largest;
}

double scenario_in_waves(const Scenario *scenario, const Constraint *constraint, double z_score)
{
    double seconds = constraint_clears_in_s(constraint, z_score);
    const ActorLoadRow *heaviest =
        constraint->load ? constraint->load : scenario_main_load(scenario);
    if (!heaviest || isnan(heaviest->first_free_s) || !isfinite(seconds) || seconds == 0)
        return seconds;
    double waves = seconds / heaviest->slot_time_s;
    double whole = ceil(waves) - 1;
    return whole * heaviest->slot_time_s + heaviest->first_free_s +
           (heaviest->last_free_s - heaviest->first_free_s) * (waves - whole);
}

double scenario_clears_in_s(const Scenario *scenario, double z_score)
{
    Constraint binding = binding_constraint(scenario);
    double seconds = scenario_in_waves(scenario, &binding, z_score);
    for (size_t i = 0; !isnan(seconds) && i < scenario->loads.count; i++) {
        Constraint constraint = constraint_of_actor(scenario, i);
        seconds = fmax(seconds, scenario_in_waves(scenario, &constraint, z_score));
    }
    return seconds;
}

static double headroom_of(Constraint constraint)
{
    return constraint.demand > 0 ? constraint.later_supply / constraint.demand : NAN;
}

double scenario_headroom(const Scenario *scenario)
{
    double headroom = headroom_of(constraint_of_workers(scenario));
    if (isnan(headroom))
        return NAN;
    headroom = fmin(headroom, headroom_of(constraint_of_queue_cap(scenario)));
    for (size_t i = 0; i < scenario->loads.count; i++)
        headroom = fmin(headroom, headroom_of(constraint_of_actor(scenario, i)));
    return headroom;
}

double scenario_departures_per_s(const Scenario *scenario)
{
    Constraint workers = constraint_of_workers(scenario);
    double slots = fmin(workers.supply, scenario->queue_cap);
    double per_s = 0;
    double wanted_slots = 0;
    /* A few quick jobs are soon gone, so uncapped backlogs share the slots by their work. */
    double uncapped_work_s = 0;
    EACH (ActorLoadRow *const, load, scenario->loads)
        if (isnan((*load)->cap))
            uncapped_work_s += fmax(backlog_of(*load) * (*load)->slot_time_s, 0);
    for (size_t i = 0; i < scenario->loads.count; i++) {
        Constraint constraint = constraint_of_actor(scenario, i);
        double slot_time_s = constraint.load->slot_time_s;
        double share =
            isnan(constraint.load->cap) ? constraint.jobs * slot_time_s / uncapped_work_s : 1;
        double wanted_per_s =
            fmin(constraint.jobs > 0 ? share * slots / slot_time_s : constraint.demand,
                 constraint.supply);
        per_s += wanted_per_s;
        wanted_slots += fmax(wanted_per_s * slot_time_s, 0);
    }
    return isfinite(per_s) ? per_s * fmin(slots / wanted_slots, 1) : NAN;
}
