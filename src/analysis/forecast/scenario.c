#include "analysis/forecast/scenario.h"

#include <math.h>

#include "analysis/forecast/buffering.h"

#define LEAST_PACE_ERROR 0.03
/* Shares of the supply: a difference under the first is noise, an error over the second is fog. */
#define STEADY_SHARE 0.05
#define UNKNOWN_SHARE 0.3

Scenario scenario_of(const CapacityRow *present, Flows flows)
{
    Scenario scenario = {.present = present,
                         .flows = flows,
                         .workers = present->workers,
                         .queue_cap = present->queue_cap,
                         .caps = allocate(flows.count, sizeof(double))};
    for (size_t i = 0; i < flows.count; i++)
        scenario.caps[i] = flows.items[i]->cap;
    return scenario;
}

Scenario scenario_copy(const Scenario *scenario)
{
    Scenario copy = *scenario;
    copy.caps = allocate(copy.flows.count, sizeof(double));
    for (size_t i = 0; i < copy.flows.count; i++)
        copy.caps[i] = scenario->caps[i];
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

/* How many jobs a slot holds as claimed. */
static double holding_of(const Scenario *scenario)
{
    return scenario->present->prefetches == FLAG_YES ? 2 : 1;
}

static double backlog_of(const FlowRow *flow)
{
    return flow->backlog_since == INSTANT_NONE ? 0 : flow->backlog;
}

/* How much of a cap's rate is left to a supposed fleet, when what the buffers hold is taken out. */
static double kept_from_buffers(const Scenario *scenario, const FlowRow *flow, double cap)
{
    const CapacityRow *present = scenario->present;
    bool is_supposed = cap != flow->cap || scenario->workers != present->workers;
    /* One worker's slots are the gate of the workers. */
    if (!is_supposed || present->prefetches != FLAG_YES || scenario->workers < 2)
        return 1;
    double claimed_share = fmin(flow->slot_time_s / flow->cap_cycle_s, 1);
    double slots = present->slots_per_worker;
    double kept = share_in_slots(cap * claimed_share, scenario->workers, slots);
    /* A cycle that was measured has today's loss in it. */
    if (limit_named(flow->limit) == LIMIT_ACTOR_CAP)
        kept /= share_in_slots(flow->cap * claimed_share, present->workers, slots);
    return kept;
}

static double rate_under_cap(const Scenario *scenario, size_t index)
{
    const FlowRow *flow = scenario->flows.items[index];
    double cap = scenario->caps[index];
    if (cap == 0)
        return 0;
    bool is_as_measured = cap == flow->cap && limit_named(flow->limit) == LIMIT_ACTOR_CAP;
    if (isnan(cap) || (cap >= holding_of(scenario) * slots_of(scenario) && !is_as_measured))
        return INFINITY;
    return cap / flow->cap_cycle_s * kept_from_buffers(scenario, flow, cap);
}

Gate gate_of_flow(const Scenario *scenario, size_t index)
{
    const FlowRow *flow = scenario->flows.items[index];
    Gate gate = {.limit = scenario->caps[index] == 0 ? LIMIT_PAUSED : LIMIT_ACTOR_CAP,
                 .flow = flow,
                 .jobs = backlog_of(flow),
                 .supply = rate_under_cap(scenario, index),
                 .demand = flow->arrivals_per_s};
    /* The places that a higher cap adds are taken at once. */
    gate.work = gate.jobs - fmax(scenario->caps[index] - flow->cap, 0);
    if (flow->top_rate <= gate.supply || (isnan(gate.supply) && !isnan(flow->top_rate))) {
        gate.limit = limit_named(flow->limit);
        gate.supply = flow->top_rate;
        gate.work = gate.jobs;
    }
    if (isfinite(gate.supply))
        gate.error = hypot(flow->arrivals_error, gate.supply * flow->pace_error);
    gate.later_supply = gate.supply;
    return gate;
}

/* Long jobs that the added workers can all take. They then hold their slots past the goal. */
static bool starts_at_once(const Scenario *scenario, size_t index)
{
    const FlowRow *flow = scenario->flows.items[index];
    const CapacityRow *present = scenario->present;
    double added = (scenario->workers - present->workers) * present->slots_per_worker;
    return flow->slot_time_s > present->goal_s && backlog_of(flow) > 0 && flow->backlog < added &&
           !(scenario->caps[index] < flow->running + flow->backlog);
}

/* The queue's jobs as slot time. Returns the share by which their pace may be off. */
static double add_slot_time(const Scenario *scenario, Gate *gate)
{
    double weight = 0;
    double pace_error = 0;
    for (size_t i = 0; i < scenario->flows.count; i++) {
        const FlowRow *flow = scenario->flows.items[i];
        double jobs = backlog_of(flow);
        /* What cannot pass its own ceiling asks nothing of the workers. */
        if (flow->top_rate == 0 || scenario->caps[i] == 0 ||
            (jobs == 0 && isnan(flow->slot_time_s)))
            continue;
        double arrivals_per_s = fmin(flow->arrivals_per_s, flow->top_rate);
        gate->jobs += jobs;
        if (starts_at_once(scenario, i)) {
            double held = fmin(flow->running,
                               scenario->present->workers * scenario->present->slots_per_worker) +
                          jobs;
            gate->demand += fmax(held, arrivals_per_s * flow->slot_time_s);
            continue;
        }
        gate->work += jobs * flow->slot_time_s;
        gate->demand += arrivals_per_s * flow->slot_time_s;
        gate->error = hypot(gate->error, flow->arrivals_error * flow->slot_time_s);
        weight += jobs * flow->slot_time_s;
        pace_error = hypot(pace_error, jobs * flow->slot_time_s * flow->pace_error);
    }
    return fmax(pace_error / weight, LEAST_PACE_ERROR);
}

static Gate gate_of_slots(const Scenario *scenario, Limit limit, double slots, double added)
{
    Gate gate = {.limit = limit, .supply = slots, .later_supply = slots};
    double pace_error = add_slot_time(scenario, &gate);
    gate.error = hypot(gate.error, slots * pace_error);
    if (gate.jobs > 0 && added > 0)
        gate.work *= 1 - added / gate.jobs;
    return gate;
}

Gate gate_of_workers(const Scenario *scenario)
{
    const CapacityRow *present = scenario->present;
    double slots = slots_of(scenario);
    /* Workers that go take their share of the other queues' work with them. */
    double kept = fmin(scenario->workers / present->workers, 1);
    double added = (scenario->workers - present->workers) * present->slots_per_worker;
    Gate gate =
        gate_of_slots(scenario, scenario->workers > 0 ? LIMIT_WORKERS : LIMIT_NO_WORKER,
                      fmax(slots - present->others_slots * kept, 0), added * holding_of(scenario));
    gate.later_supply = fmax(slots - present->others_load * kept, gate.supply);
    gate.other_work = present->others_work_s * kept;
    return gate;
}

Gate gate_of_queue_cap(const Scenario *scenario)
{
    if (isnan(scenario->queue_cap))
        return (Gate){.limit = LIMIT_QUEUE_CAP, .supply = INFINITY, .later_supply = INFINITY};
    return gate_of_slots(scenario, LIMIT_QUEUE_CAP, scenario->queue_cap,
                         scenario->queue_cap - scenario->present->queue_cap);
}

double gate_clears_in_s(const Gate *gate, double doubt)
{
    if (gate->jobs == 0)
        return gate->demand - gate->error > gate->later_supply ? INFINITY : 0;
    if (gate->later_supply == 0)
        return INFINITY;
    double demand = gate->demand + doubt * gate->error;
    double work = fmax(gate->work, 0);
    if (isnan(gate->work + gate->supply + demand))
        return NAN;
    if (gate->later_supply <= demand)
        return INFINITY;
    double together_s = (work + gate->other_work) / (gate->later_supply - demand);
    return gate->supply > demand ? fmin(work / (gate->supply - demand), together_s) : together_s;
}

Outlook gate_outlook(const Gate *gate)
{
    double seconds = gate_clears_in_s(gate, 0);
    double spare = gate->later_supply - gate->demand;
    double noise = STEADY_SHARE * gate->later_supply;
    if (isnan(seconds))
        return OUTLOOK_UNKNOWN;
    if (gate->jobs == 0)
        return isinf(seconds) ? OUTLOOK_GROWING : OUTLOOK_CLEAR;
    if (gate->later_supply == 0)
        return OUTLOOK_STUCK;
    if (isinf(spare) || spare > fmin(gate->error, 2 * noise))
        return OUTLOOK_DRAINING;
    if (-spare > fmax(gate->error, noise))
        return OUTLOOK_GROWING;
    return gate->error > UNKNOWN_SHARE * gate->later_supply ? OUTLOOK_UNKNOWN : OUTLOOK_STEADY;
}

/* What never clears outranks what is unknown, and that outranks any time. */
static bool takes_longer(const Gate *gate, const Gate *other)
{
    double seconds = gate_clears_in_s(gate, 0);
    double other_s = gate_clears_in_s(other, 0);
    if (isinf(seconds) && isinf(other_s)) {
        double share = gate->later_supply / gate->demand;
        double other_share = other->later_supply / other->demand;
        bool is_tighter =
            share < other_share || (gate->later_supply == 0 && other->later_supply > 0);
        return gate->jobs > other->jobs / 2 && (is_tighter || other->jobs < gate->jobs / 2);
    }
    if (isinf(seconds) || isinf(other_s))
        return isinf(seconds);
    return isnan(seconds) ? !isnan(other_s) : seconds > other_s;
}

Gate binding_gate(const Scenario *scenario)
{
    Gate binding = gate_of_workers(scenario);
    for (size_t i = 0; scenario->workers > 0 && i <= scenario->flows.count; i++) {
        Gate gate =
            i < scenario->flows.count ? gate_of_flow(scenario, i) : gate_of_queue_cap(scenario);
        if (takes_longer(&gate, &binding))
            binding = gate;
    }
    return binding;
}

double scenario_in_waves(const Scenario *scenario, double seconds)
{
    const FlowRow *heaviest = NULL;
    for (size_t i = 0; i < scenario->flows.count; i++) {
        const FlowRow *flow = scenario->flows.items[i];
        double work = backlog_of(flow) * flow->slot_time_s;
        if (!starts_at_once(scenario, i) &&
            work > (heaviest ? heaviest->backlog * heaviest->slot_time_s : 0))
            heaviest = flow;
    }
    if (!heaviest || isnan(heaviest->first_free_s) || !isfinite(seconds) || seconds == 0)
        return seconds;
    double waves = seconds / heaviest->slot_time_s;
    double whole = ceil(waves) - 1;
    return whole * heaviest->slot_time_s + heaviest->first_free_s +
           (heaviest->last_free_s - heaviest->first_free_s) * (waves - whole);
}

double scenario_clears_in_s(const Scenario *scenario, double doubt)
{
    Gate binding = binding_gate(scenario);
    double seconds = gate_clears_in_s(&binding, doubt);
    for (size_t i = 0; !isnan(seconds) && i < scenario->flows.count; i++) {
        Gate gate = gate_of_flow(scenario, i);
        seconds = fmax(seconds, gate_clears_in_s(&gate, doubt));
    }
    return scenario_in_waves(scenario, seconds);
}

static double headroom_of(Gate gate)
{
    return gate.demand > 0 ? gate.later_supply / gate.demand : NAN;
}

double scenario_headroom(const Scenario *scenario)
{
    double headroom = headroom_of(gate_of_workers(scenario));
    if (isnan(headroom))
        return NAN;
    headroom = fmin(headroom, headroom_of(gate_of_queue_cap(scenario)));
    for (size_t i = 0; i < scenario->flows.count; i++)
        headroom = fmin(headroom, headroom_of(gate_of_flow(scenario, i)));
    return headroom;
}

double scenario_departures_per_s(const Scenario *scenario)
{
    Gate workers = gate_of_workers(scenario);
    double slots = fmin(workers.supply, scenario->queue_cap);
    double per_s = 0;
    double wanted_slots = 0;
    for (size_t i = 0; i < scenario->flows.count; i++) {
        Gate gate = gate_of_flow(scenario, i);
        double slot_time_s = gate.flow->slot_time_s;
        double wanted_per_s = fmin(gate.jobs > 0 ? slots / slot_time_s : gate.demand, gate.supply);
        per_s += wanted_per_s;
        wanted_slots += fmax(wanted_per_s * slot_time_s, 0);
    }
    return isfinite(per_s) ? per_s * fmin(slots / wanted_slots, 1) : NAN;
}
