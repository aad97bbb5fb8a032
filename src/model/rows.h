/*
 * The rows of a snapshot. A number that is undefined or could not be read is NAN, a time
 * INSTANT_NONE, a text NULL and a flag FLAG_UNKNOWN. Each field is one line in fields/.
 */
#pragma once

#include "model/capacity.h"
#include "model/facts.h"
#include "model/fields/members.h"

typedef enum { FLAG_UNKNOWN, FLAG_NO, FLAG_YES } Flag;

typedef enum {
    SEVERITY_NONE,
    SEVERITY_INFO,
    SEVERITY_WARNING,
    SEVERITY_CRITICAL,
    SEVERITY_COUNT
} Severity;

/* Oldest first. NAN where nothing is known. */
typedef struct {
    const float *values;
    size_t count;
} Trend;

/* The row sets that take only some of their table's rows. */
typedef enum {
    IN_IMBALANCE = 1 << 0,
    IN_OVERPROVISIONING = 1 << 1,
    IN_DRAIN = 1 << 2,
    IN_ACTOR_BACKLOG = 1 << 3,
} Membership;

/* The start of every row. */
typedef struct {
    const char *key; /* its identity from one snapshot to the next */
    const char *queue;
    const char *actor;
    const char *mark;
    Severity severity;
    unsigned memberships;
} Row;

enum { HISTOGRAM_BARS = 8 };
extern const double histogram_bounds_s[HISTOGRAM_BARS - 1];

typedef struct {
    Row row;
#include "model/fields/queue.def"
} QueueRow;

typedef struct {
    Row row;
#include "model/fields/wait.def"
} WaitRow;

typedef struct {
    Row row;
#include "model/fields/objective.def"
} ObjectiveRow;

typedef struct {
    Row row;
#include "model/fields/sizing.def"
} SizingRow;

typedef struct {
    Row row;
#include "model/fields/actor.def"
} ActorRow;

typedef struct {
    Row row;
#include "model/fields/worker.def"
} WorkerRow;

typedef struct {
    Row row;
#include "model/fields/schedule.def"
} ScheduleRow;

typedef struct {
    Row row;
    double outcomes[OUTCOME_COUNT];
#include "model/fields/failure.def"
} FailureRow;

typedef struct {
    Row row;
#include "model/fields/error.def"
} ErrorRow;

typedef struct {
    Row row;
#include "model/fields/running.def"
} RunningRow;

typedef struct {
    Row row;
    Remedy remedy;
    double jobs_behind; /* with the next two, what it rests on, for folding */
    const char *host;
    const char *symptom;
#include "model/fields/finding.def"
} FindingRow;

typedef struct {
    Row row;
#include "model/fields/unjudged.def"
} UnjudgedRow;

typedef struct {
    Row row;
#include "model/fields/event.def"
} EventRow;

typedef struct {
    Row row;
#include "model/fields/fleet.def"
} FleetRow;

typedef struct {
    Row row;
    Remedy remedy;
#include "model/fields/capacity.def"
} CapacityRow;

typedef struct {
    Row row;
    /* Under its own cap, the change that would meet its goal. Only its finding shows these. */
    Remedy remedy;
    const char *advice;
#include "model/fields/actor_load.def"
} ActorLoadRow;

typedef struct {
    Row row;
#include "model/fields/fleets.def"
} FleetsRow;

typedef struct {
    Row row;
#include "model/fields/step.def"
} StepRow;
