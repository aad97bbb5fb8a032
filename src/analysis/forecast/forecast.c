#include "analysis/forecast/forecast.h"

#include <math.h>

#include "analysis/forecast/ahead.h"
#include "analysis/forecast/outlook.h"

#define RATE_PARTS (NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(RECENT))
#define FORECAST_PARTS (RATE_PARTS | NEEDS(WORKERS) | NEEDS(ACTORS))
/* A net rate within this share of the flow is noise. */
#define STEADY_SHARE 0.1

static void add_flow(CapacityRow *row, const Workload *workload, double *run_weight)
{
    const ActorLoadRow *flow = workload->row;
    row->due += workload->due;
    row->held_back += flow->held_back;
    row->arrivals_per_s += flow->arrivals_per_s;
    row->departures_per_s += fmax(flow->departures_per_s, 0);
    row->oldest_s = fmax(row->oldest_s, flow->oldest_s);
    row->backlog_since = instant_earlier(row->backlog_since, flow->backlog_since);
    if (flow->backlog > 0 || flow->departures_per_s > 0)
        row->basis_s = fmin(row->basis_s, workload->basis_s);
    /* An actor with nothing going counts only where no other has. */
    double weight = fmax(flow->departures_per_s, 1e-9);
    if (isnan(flow->run_time_s))
        return;
    double sum = *run_weight > 0 ? row->run_time_s * *run_weight : 0;
    *run_weight += weight;
    row->run_time_s = (sum + flow->run_time_s * weight) / *run_weight;
}

/* An actor's own goal holds for the queue where it has most of the backlog. */
static const char *main_actor(const QueueLoad *load)
{
    double backlog = 0;
    EACH (Workload *const, workload, load->workloads)
        backlog += (*workload)->row->backlog;
    EACH (Workload *const, workload, load->workloads)
        if ((*workload)->row->backlog > backlog / 2)
            return (*workload)->row->row.actor;
    return NULL;
}

static void measure_row(Builder *builder, CapacityRow *row, const QueueLoad *load)
{
    row->due = row->held_back = builder_zero(builder, NEEDS(WAITING));
    row->arrivals_per_s = row->departures_per_s = builder_zero(builder, RATE_PARTS);
    double run_weight = 0;
    EACH (Workload *const, workload, load->workloads)
        add_flow(row, *workload, &run_weight);
    EACH (Workload *const, workload, load->workloads)
        if (row->departures_per_s == 0 && isnan((*workload)->row->departures_per_s))
            row->departures_per_s = NAN;
    if (isnan(row->basis_s) && builder_has(builder, RATE_PARTS))
        row->basis_s = seconds_between(0, RECENT_SPAN);
    row->workers = builder_zero(builder, NEEDS(WORKERS)) + load->workers;
    row->goal_s =
        policy_value_for(builder->policy, &goal_seconds, row->row.queue, main_actor(load));
}

/* A workload's long jobs hold their slots as another queue's would, unless it has a backlog too. */
static void describe_workers(CapacityRow *row, const QueueLoad *load, const ForecastInput *input)
{
    double stated =
        floor(policy_value_for(input->builder->policy, &worker_slots, row->row.queue, NULL));
    double of_a_first = stated >= 1 ? stated : DEFAULT_SLOTS;
    row->slots_per_worker = load->workers > 0 ? load->slots / load->workers : of_a_first;
    row->slots_are_assumed = flag_of(load->workers > 0 ? load->slots_are_assumed : stated < 1);
    row->prefetches = flag_of(input->prefetches);
    row->queue_cap = load->queue->queue_cap;
    row->jobs_held = load->jobs_held;
    row->others_slots = fmax(load->all.slots - load->own.slots, 0);
    row->others_load = fmax(load->all.load - load->own.load, 0);
    row->others_work_s = fmax(load->all.work_s - load->own.work_s, 0);
    EACH (Workload *const, item, load->workloads) {
        const Workload *workload = *item;
        double carried = fmax(workload->row->arrivals_per_s * workload->row->slot_time_s, 0);
        if (!workload->is_backlogged && workload->lingering > carried) {
            row->others_slots += workload->lingering - carried;
            row->others_work_s += workload->lingering_s * (1 - carried / workload->lingering);
        }
    }
}

/* Jobs that can never run are no backlog, but a queue that has only those is not clear. */
static void note_unrunnable(CapacityRow *row, const QueueLoad *load)
{
    if (outlook_named(row->outlook) != OUTLOOK_CLEAR ||
        load->paused.count + load->unconfigured == 0)
        return;
    bool is_paused = load->paused.count >= load->unconfigured;
    row->outlook = row->no_clearing_reason = outlook_names[OUTLOOK_STUCK];
    row->limit = limit_names[is_paused ? LIMIT_PAUSED : LIMIT_UNKNOWN];
    row->limit_text = is_paused ? NULL : "no config";
    row->limit_subject = is_paused ? load->paused_actor : NULL;
}

static const char *caveat_of(const CapacityRow *row)
{
    if (outlook_named(row->outlook) == OUTLOOK_UNKNOWN)
        return "too few of its jobs have ended to tell";
    if (row->slots_are_assumed == FLAG_YES && row->workers_needed > 0)
        return "its workers' slots are not recorded, so they are taken to be 8, unless "
               "worker_slots is set";
    return NULL;
}

/* Without workers and caps there is no limit to name, but a past instant still has its rates. */
static void forecast_from_rates(CapacityRow *row, const Builder *builder)
{
    Constraint constraint = {.jobs =
                                 row->backlog_since == INSTANT_NONE ? 0 : row->due + row->held_back,
                             .supply = row->departures_per_s,
                             .later_supply = row->departures_per_s,
                             .demand = row->arrivals_per_s,
                             .error = STEADY_SHARE * row->departures_per_s};
    constraint.work = constraint.jobs;
    Outlook outlook = constraint.jobs == 0 ? OUTLOOK_CLEAR : constraint_outlook(&constraint);
    if (!builder->facts->is_past || !builder_has(builder, RATE_PARTS))
        outlook = OUTLOOK_UNKNOWN;
    row->outlook = outlook_names[outlook];
    row->limit = limit_names[outlook == OUTLOOK_CLEAR ? LIMIT_NONE : LIMIT_UNKNOWN];
    if (outlook == OUTLOOK_CLEAR)
        row->limit_text = row->no_clearing_reason = "-";
    else if (outlook == OUTLOOK_DRAINING)
        row->clears_in_s = constraint_clears_in_s(&constraint, 0);
    else
        row->no_clearing_reason = row->outlook;
    row->caveat = builder->facts->is_past ? "the ledger does not keep past workers and caps"
                                          : "some of its data is missing";
}

static void judge_flows(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->flows.count; i++) {
        ActorLoadRow *flow = scenario->flows.items[i];
        Constraint constraint = constraint_of_actor(scenario, i);
        if (constraint.jobs == 0 || isinf(constraint.supply))
            continue;
        flow->outlook = outlook_names[constraint_outlook(&constraint)];
        if (constraint_outlook(&constraint) == OUTLOOK_DRAINING)
            flow->clears_in_s = scenario_in_waves(scenario, constraint_clears_in_s(&constraint, 0));
    }
}

static void forecast_row(Builder *builder, CapacityRow *row, const QueueLoad *load)
{
    QueueNotes *notes = queue_notes(builder, row->row.key);
    size_t count = load->workloads.count;
    ActorLoadRow **flows =
        arena_allocate(&builder->queue_notes.arena, count * sizeof(ActorLoadRow *));
    for (size_t i = 0; i < count; i++)
        flows[i] = load->workloads.items[i]->row;
    notes->flows = (ActorLoads){flows, count};
    Scenario scenario = scenario_of(row, notes->flows);
    outlook_fill(row, &scenario, builder->snapshot, &builder->snapshot->arena);
    judge_flows(&scenario);
    note_unrunnable(row, load);
    row->caveat = caveat_of(row);
    if (load->queue->scheduled_depth > 0)
        notes->overload = find_overload(load, &scenario, builder);
    scenario_free(&scenario);
}

static const char *direction_of(const CapacityRow *row)
{
    double net_per_s = row->arrivals_per_s - row->departures_per_s;
    Outlook outlook = outlook_named(row->outlook);
    if (isnan(net_per_s))
        return NULL;
    if (outlook == OUTLOOK_GROWING || (outlook == OUTLOOK_DRAINING && net_per_s < 0))
        return row->outlook;
    bool has_backlog = row->backlog_since != INSTANT_NONE && outlook != OUTLOOK_STEADY;
    if (!has_backlog || fabs(net_per_s) <= STEADY_SHARE * row->arrivals_per_s)
        return outlook_names[OUTLOOK_STEADY];
    return outlook_names[net_per_s > 0 ? OUTLOOK_GROWING : OUTLOOK_DRAINING];
}

static void repeat_headline(QueueRow *queue, const CapacityRow *row)
{
    queue->arrivals_per_s = row->arrivals_per_s;
    queue->departures_per_s = row->departures_per_s;
    queue->limit = row->limit;
    queue->limit_text = row->limit_text;
    queue->outlook = row->outlook;
    queue->clears_in_s = row->clears_in_s;
    queue->no_clearing_reason = row->no_clearing_reason;
    queue->held_back = row->held_back;
    queue->oldest_s = row->oldest_s;
    queue->direction = direction_of(row);
    bool is_level = row->backlog_since == INSTANT_NONE && queue->direction;
    queue->net_per_second = is_level ? 0 : row->arrivals_per_s - row->departures_per_s;
}

static void add_to_fleet(FleetRow *fleet, const CapacityRow *row, const QueueLoad *load)
{
    fleet->arrivals_per_s += row->arrivals_per_s;
    fleet->held_back += row->held_back;
    EACH (Workload *const, workload, load->workloads) {
        double per_s = fmax((*workload)->row->departures_per_s, 0);
        fleet->departures_per_s += per_s;
        fleet->done_per_second += per_s * (*workload)->success_share;
    }
}

void build_forecast(Builder *builder)
{
    ForecastInput input = forecast_input_gather(builder);
    measure_backlogs(&input);
    measure_slots(&input);
    measure_paces(&input);
    measure_limits(&input);
    FleetRow *fleet = fleet_row(builder);
    fleet->held_back = builder_zero(builder, NEEDS(WAITING));
    fleet->arrivals_per_s = builder_zero(builder, RATE_PARTS);
    fleet->departures_per_s = fleet->done_per_second = builder_zero(builder, NEEDS(RECENT));
    EACH_ROW (QueueRow, queue, builder->snapshot, TABLE_QUEUES) {
        const QueueLoad *load = queue_load_of(&input, queue->row.key);
        bool added = false;
        CapacityRow *row =
            snapshot_obtain(builder->snapshot, TABLE_CAPACITY, queue->row.key, &added);
        row->row.queue = queue->row.key;
        measure_row(builder, row, load);
        if (builder_has(builder, FORECAST_PARTS)) {
            describe_workers(row, load, &input);
            forecast_row(builder, row, load);
        } else {
            forecast_from_rates(row, builder);
        }
        repeat_headline(queue, row);
        add_to_fleet(fleet, row, load);
    }
    forecast_input_free(&input);
}
