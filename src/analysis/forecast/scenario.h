/*
 * A queue under some number of workers and some caps, and when its backlog then clears. It works on
 * the rows alone. doc/forecast.md has the formulas.
 */
#pragma once

#include "model/snapshot.h"

/* Of one queue. */
typedef struct {
    ActorLoadRow *const *items;
    size_t count;
} ActorLoads;

typedef struct {
    const CapacityRow *present;
    ActorLoads loads;
    double workers;
    double queue_cap;
    double *caps; /* beside the loads; NAN for none */
} Scenario;

/* One thing that limits a backlog. Its supply and demand are in slots, or in jobs a second. */
typedef struct {
    Limit limit;
    const ActorLoadRow *load; /* NULL for the workers and the queue's cap */
    double cap;               /* that load's */
    double jobs;
    double work;
    double supply;
    double demand;
    double error; /* of their difference */
    /* More supply comes when other work on the same workers has cleared. */
    double later_supply;
    double other_work;
    /* The part of the demand that comes in batches, and what it would bring until the next one. */
    double batch_demand;
    double batch_head_start;
} Constraint;

/* As things are. Free it with scenario_free. */
Scenario scenario_of(const CapacityRow *present, ActorLoads loads);
Scenario scenario_copy(const Scenario *scenario);
void scenario_free(Scenario *scenario);

Constraint constraint_of_workers(const Scenario *scenario);
Constraint constraint_of_queue_cap(const Scenario *scenario);
Constraint constraint_of_actor(const Scenario *scenario, size_t index);
/* The measured rates alone, whatever limits them. */
Constraint constraint_of_rates(const CapacityRow *row);
/* The load whose backlog is the most work, or NULL if none has one. */
const ActorLoadRow *scenario_main_load(const Scenario *scenario);
/* The one that takes longest. */
Constraint binding_constraint(const Scenario *scenario);

/* Infinite if it never does, and NAN if unknown. The z-score moves it to the slow side. */
double constraint_clears_in_s(const Constraint *constraint, double z_score);
Outlook constraint_outlook(const Constraint *constraint);
/* Corrects a time for long jobs, which leave in waves that start when the running ones end. */
double scenario_in_waves(const Scenario *scenario, const Constraint *constraint, double z_score);
double scenario_clears_in_s(const Scenario *scenario, double z_score);
double scenario_headroom(const Scenario *scenario);
double scenario_departures_per_s(const Scenario *scenario);
