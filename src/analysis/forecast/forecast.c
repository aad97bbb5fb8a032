#include "analysis/forecast/forecast.h"

#include <math.h>

#include "analysis/buffer_time.h"
#include "analysis/forecast/ahead.h"
#include "analysis/forecast/outlook.h"
#include "analysis/forecast/remedy.h"
#include "base/text.h"

#define RATE_PARTS (NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(RECENT))
#define FORECAST_PARTS (RATE_PARTS | NEEDS(WORKERS) | NEEDS(ACTORS))

static void add_load(CapacityRow *row, const Workload *workload, double *run_weight)
{
    const ActorLoadRow *load = workload->row;
    row->due += workload->due;
    row->held_back += load->held_back;
    row->arrivals_per_s += load->arrivals_per_s;
    row->departures_per_s += fmax(load->departures_per_s, 0);
    row->is_supposed = flag_of(row->is_supposed == FLAG_YES || load->is_supposed == FLAG_YES);
    row->oldest_s = fmax(row->oldest_s, load->oldest_s);
    row->backlog_since = instant_earlier(row->backlog_since, load->backlog_since);
    if (load->backlog > 0 || load->departures_per_s > 0)
        row->basis_s = fmin(row->basis_s, workload->basis_s);
    /* An actor with nothing going counts only where no other has. */
    double weight = fmax(load->departures_per_s, 1e-9);
    if (isnan(load->run_time_s))
        return;
    double sum = *run_weight > 0 ? row->run_time_s * *run_weight : 0;
    *run_weight += weight;
    row->run_time_s = (sum + load->run_time_s * weight) / *run_weight;
}

/* An actor's own goal holds for the queue where it has most of the backlog. */
static const char *main_actor(const QueueLoad *queue)
{
    double backlog = 0;
    EACH (Workload *const, workload, queue->workloads)
        backlog += (*workload)->row->backlog;
    EACH (Workload *const, workload, queue->workloads)
        if ((*workload)->row->backlog > backlog / 2)
            return (*workload)->row->row.actor;
    return NULL;
}

static void measure_row(Builder *builder, CapacityRow *row, const QueueLoad *queue)
{
    row->due = row->held_back = builder_zero(builder, NEEDS(WAITING));
    row->arrivals_per_s = row->departures_per_s = builder_zero(builder, RATE_PARTS);
    double run_weight = 0;
    EACH (Workload *const, workload, queue->workloads)
        add_load(row, *workload, &run_weight);
    EACH (Workload *const, workload, queue->workloads)
        if (row->departures_per_s == 0 && isnan((*workload)->row->departures_per_s))
            row->departures_per_s = NAN;
    if (isnan(row->basis_s) && builder_has(builder, RATE_PARTS))
        row->basis_s = seconds_between(0, RECENT_SPAN);
    row->workers = builder_zero(builder, NEEDS(WORKERS)) + (double)queue->workers.count;
    row->goal_s =
        policy_value_for(builder->policy, &goal_seconds, row->row.queue, main_actor(queue));
}

/* A job cannot move, so a worker with a long one is wholly in use. A leader is a worker too. */
static double workers_in_use(const QueueLoad *queue)
{
    double workers = 0;
    EACH (WorkerLoad *const, worker, queue->workers)
        workers +=
            (*worker)->has_long_job ? 1 : fmin((*worker)->running / (*worker)->proven_slots, 1);
    bool has_work = queue->awaits_leader;
    EACH (Workload *const, workload, queue->workloads)
        has_work |= (*workload)->row->running + (*workload)->row->backlog > 0;
    /* Shares that add up to a whole number may come out a hair over it. */
    return fmax(ceil(workers - 1e-6), has_work);
}

static void describe_workers(CapacityRow *row, const QueueLoad *queue, const Policy *policy)
{
    double stated = floor(policy_value_for(policy, &worker_slots, row->row.queue, NULL));
    bool is_assumed = row->workers == 0 && stated < 1;
    double proven = 0;
    row->jobs_held = 0;
    EACH (WorkerLoad *const, worker, queue->workers) {
        row->jobs_held += (*worker)->running;
        proven += (*worker)->proven_slots;
        is_assumed |= (*worker)->slots_are_assumed;
    }
    row->slots_per_worker = stated >= 1 ? stated : DEFAULT_SLOTS;
    row->proven_slots = fmax(stated, 1);
    if (row->workers > 0) {
        row->slots_per_worker = queue->slots / row->workers;
        row->proven_slots = proven / row->workers;
    }
    row->slots_are_assumed = flag_of(is_assumed);
    row->workers_in_use = workers_in_use(queue);
    row->prefetches = flag_of(queue->prefetches);
    row->queue_cap = queue->row->queue_cap;
}

/* A workload's long jobs take their slots as another queue's would, unless it has a backlog too. */
static void describe_other_work(CapacityRow *row, const QueueLoad *queue)
{
    row->others_slots = fmax(queue->all.slots - queue->own.slots, 0);
    row->others_load = fmax(queue->all.load - queue->own.load, 0);
    row->others_work_s = fmax(queue->all.work_s - queue->own.work_s, 0);
    EACH (Workload *const, item, queue->workloads) {
        const Workload *workload = *item;
        double carried = fmax(workload->row->arrivals_per_s * workload->row->slot_time_s, 0);
        if (!workload->is_backlogged && workload->long_jobs > carried) {
            row->others_slots += workload->long_jobs - carried;
            row->others_work_s += workload->long_jobs_s * (1 - carried / workload->long_jobs);
        }
    }
}

/* Jobs that can never run are no backlog, but a queue that has only those is not clear. */
static void note_unrunnable(CapacityRow *row, const QueueLoad *queue)
{
    if (outlook_named(row->outlook) != OUTLOOK_CLEAR || queue->paused + queue->unconfigured == 0)
        return;
    bool is_paused = queue->paused >= queue->unconfigured;
    row->outlook = row->no_clearing_reason = outlook_names[OUTLOOK_STUCK];
    row->limit = limit_names[is_paused ? LIMIT_PAUSED : LIMIT_UNKNOWN];
    row->limit_text = is_paused ? NULL : "no config";
    row->limit_subject = is_paused ? queue->paused_actor : NULL;
}

static const char *caveat_of(const CapacityRow *row)
{
    if (outlook_named(row->outlook) == OUTLOOK_UNKNOWN)
        return "too few of its jobs have ended to tell";
    if (row->is_supposed == FLAG_YES)
        return "its workers or its cap have just changed, and the new rate is not measured yet";
    if (row->slots_are_assumed == FLAG_YES && row->workers_needed > 0)
        return "its workers' slots are not recorded: the remedy takes them to be 8, and the "
               "workers needed count only those seen in use, unless worker_slots is set";
    return NULL;
}

/* Without workers and caps there is no limit to name, but a past instant still has its rates. */
static void forecast_from_rates(CapacityRow *row, const Builder *builder)
{
    Constraint constraint = constraint_of_rates(row);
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

static void judge_loads(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->loads.count; i++) {
        ActorLoadRow *load = scenario->loads.items[i];
        Constraint constraint = constraint_of_actor(scenario, i);
        if (constraint.jobs == 0 || isinf(constraint.supply))
            continue;
        load->outlook = outlook_names[constraint_outlook(&constraint)];
        if (constraint_outlook(&constraint) == OUTLOOK_DRAINING)
            load->clears_in_s = scenario_in_waves(scenario, &constraint, 0);
    }
}

static void forecast_row(const ForecastInput *input, CapacityRow *row, const QueueLoad *queue)
{
    Builder *builder = input->builder;
    QueueNotes *notes = obtain_queue_notes(builder, row->row.key);
    size_t count = queue->workloads.count;
    ActorLoadRow **loads =
        arena_allocate(&builder->queue_notes.arena, count * sizeof(ActorLoadRow *));
    for (size_t i = 0; i < count; i++) {
        loads[i] = queue->workloads.items[i]->row;
        notes->backlog_work_s += fmax(loads[i]->backlog * loads[i]->slot_time_s, 0);
    }
    notes->loads = (ActorLoads){loads, count};
    Scenario scenario = scenario_of(row, notes->loads);
    judge_loads(&scenario);
    advise_actors(&scenario, builder->policy, builder->snapshot);
    outlook_fill(row, &scenario, builder->snapshot, &builder->snapshot->arena);
    if (outlook_named(row->outlook) != OUTLOOK_CLEAR &&
        outlook_named(row->outlook) != OUTLOOK_STUCK)
        expect_clearing(input, row, &scenario);
    note_unrunnable(row, queue);
    row->caveat = caveat_of(row);
    if (queue->row->scheduled_depth > 0)
        notes->overload = find_overload(queue, &scenario, builder);
    scenario_free(&scenario);
}

static const char *direction_of(const CapacityRow *row)
{
    Outlook outlook = outlook_named(row->outlook);
    if (outlook == OUTLOOK_CLEAR || outlook == OUTLOOK_STUCK)
        return outlook_names[outlook == OUTLOOK_STUCK && row->arrivals_per_s > 0 ? OUTLOOK_GROWING
                                                                                 : OUTLOOK_STEADY];
    return outlook == OUTLOOK_UNKNOWN ? NULL : row->outlook;
}

static void repeat_headline(QueueRow *queue, const CapacityRow *row)
{
    queue->arrivals_per_s = row->arrivals_per_s;
    queue->departures_per_s = row->departures_per_s;
    queue->limit = row->limit;
    queue->limit_text = row->limit_text;
    queue->limit_subject =
        text_equal(row->limit_subject, row->row.queue) ? NULL : row->limit_subject;
    queue->headroom = row->headroom;
    queue->workers_needed = row->workers_needed;
    queue->outlook = row->outlook;
    queue->clears_in_s = row->clears_in_s;
    queue->no_clearing_reason = row->no_clearing_reason;
    queue->held_back = row->held_back;
    queue->oldest_s = row->oldest_s;
    queue->direction = direction_of(row);
    bool is_level = row->backlog_since == INSTANT_NONE && queue->direction;
    queue->net_per_second = is_level ? 0 : row->arrivals_per_s - row->departures_per_s;
}

static void add_to_fleet(FleetRow *fleet, const CapacityRow *row, const QueueLoad *queue)
{
    fleet->arrivals_per_s += row->arrivals_per_s;
    fleet->held_back += row->held_back;
    EACH (Workload *const, workload, queue->workloads) {
        double per_s = fmax((*workload)->row->departures_per_s, 0);
        fleet->departures_per_s += per_s;
        fleet->done_per_second += per_s * (*workload)->success_share;
    }
}

const ActorLoadRow *actor_load(const Builder *builder, const char *queue, const char *actor)
{
    if (!queue || !actor)
        return NULL;
    Buffer key = {0};
    buffer_printf(&key, "%s" KEY_SEPARATOR "%s", queue, actor);
    const ActorLoadRow *load = snapshot_find(builder->snapshot, TABLE_ACTOR_LOADS, key.bytes);
    buffer_free(&key);
    return load;
}

static void forecast_queue(const ForecastInput *input, const QueueLoad *queue)
{
    Builder *builder = input->builder;
    const char *name = queue->row->row.key;
    CapacityRow *row = snapshot_obtain(builder->snapshot, TABLE_CAPACITY, name, &(bool){false});
    row->row.queue = name;
    measure_row(builder, row, queue);
    obtain_queue_notes(builder, name)->last_claim_at = queue->last_claim_at;
    if (builder_has(builder, FORECAST_PARTS)) {
        describe_workers(row, queue, builder->policy);
        describe_other_work(row, queue);
        compare_concurrency(input, queue, row);
        forecast_row(input, row, queue);
    } else {
        forecast_from_rates(row, builder);
    }
    repeat_headline(queue->row, row);
    add_to_fleet(fleet_row(builder), row, queue);
}

void build_forecast(Builder *builder)
{
    ForecastInput *input = builder->forecast = allocate(1, sizeof *input);
    *input = forecast_input_gather(builder);
    EACH (const MapEntry, entry, input->queues.entries) {
        measure_arrivals(input, entry->record);
        measure_backlogs(input, entry->record);
    }
    measure_slots(input);
    measure_unbuffered_runs(input);
    EACH (const MapEntry, entry, input->queues.entries)
        measure_departures(input, entry->record);
    measure_limits(input);
    FleetRow *fleet = fleet_row(builder);
    fleet->held_back = builder_zero(builder, NEEDS(WAITING));
    fleet->arrivals_per_s = builder_zero(builder, RATE_PARTS);
    fleet->departures_per_s = fleet->done_per_second = builder_zero(builder, NEEDS(RECENT));
    EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES)
        forecast_queue(input, queue_load_of(input, queue->key));
}

void finish_forecast(Builder *builder)
{
    EACH_ROW (QueueRow, row, builder->snapshot, TABLE_QUEUES)
        if (!snapshot_find(builder->snapshot, TABLE_CAPACITY, row->row.key))
            forecast_queue(builder->forecast,
                           &(QueueLoad){.row = row, .last_claim_at = INSTANT_NONE});
    take_out_buffer_time(builder->forecast);
}

void forecast_free(Builder *builder)
{
    forecast_input_free(builder->forecast);
    free(builder->forecast);
}
