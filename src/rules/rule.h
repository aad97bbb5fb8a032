/* What a kind of finding is, and how its file in kinds/ raises one. doc/findings.md is the runbook.
 */
#pragma once

#include <math.h>

#include "analysis/builder.h"
#include "base/format.h"

#define NEEDS_DISPATCH (NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(ACTORS))
#define NEEDS_CRON (NEEDS(SCHEDULES) | NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING))
#define NEEDS_OCCUPANCY (NEEDS(WORKERS) | NEEDS(RUNNING) | NEEDS(BUSY) | NEEDS(RECENT))

typedef struct Rule Rule;

/* One rule, applied to one row. The member of the union is that of the rule's table. */
typedef struct {
    Builder *builder;
    const Rule *rule;
    union {
        Row *subject;
        const FleetRow *fleet;
        QueueRow *queue;
        const ActorRow *actor;
        const WorkerRow *worker;
        const ScheduleRow *schedule;
    };
} Trial;

/* What a cause and its effect have in common. A worker's finding is in each queue that it serves.
 */
typedef enum { SAME_FLEET, SAME_QUEUE, SAME_ACTOR, SAME_SUBJECT, LINK_COUNT } Common;

typedef struct {
    const Rule *effect;
    Common common;
    bool (*only_if)(Builder *builder, const FindingRow *cause, const FindingRow *effect);
} Explanation;

struct Rule {
    const char *name;
    const char *mark;
    const char *meaning;
    TableId subjects;
    Parts needs;         /* without all of these the rule is not judged */
    bool marks_failures; /* its findings also mark their actor's failures and error classes */
    const Threshold *thresholds[4];
    Explanation explains[20]; /* the findings that fold under this one */
    void (*test)(const Trial *trial);
};

typedef struct {
    Severity severity;
    Instant since;      /* as far as the ledger shows it, or none */
    const char *action; /* is copied */
    const Pile *jobs;   /* of an actor, whose jobs can lie in other queues than its own */
} Claim;

/* The format makes the evidence. */
PRINTF_LIKE(3) FindingRow *raise_finding(const Trial *trial, Claim claim, const char *format, ...);
/* Of a rule that is earlier in the list. NULL if it is muted, so that it suppresses nothing. */
const FindingRow *standing_finding(const Builder *builder, const Rule *rule,
                                   const char *subject_id);

double threshold(const Trial *trial, const Threshold *which);
/* Whether the oldest has been due for over held_seconds. */
bool pile_is_held(const Trial *trial, const Pile *pile);
Label pile_age(const Trial *trial, const Pile *pile);

Severity severity_of_open_fires(const Trial *trial);

/* Conditions for explanations. */
bool has_most_due_jobs(Builder *builder, const FindingRow *actor_cause, const FindingRow *effect);
bool is_only_late(Builder *builder, const FindingRow *cause, const FindingRow *schedule_effect);
