/* What a kind of finding is, and how its file in kinds/ raises one. doc/findings.md is the runbook.
 */
#pragma once

#include <math.h>

#include "analysis/builder.h"
#include "base/format.h"
#include "model/commands.h"
#include "rules/known_workers.h"

#define NEEDS_DISPATCH (NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(ACTORS))
#define NEEDS_CRON (NEEDS(SCHEDULES) | NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING))
#define NEEDS_OCCUPANCY (NEEDS(WORKERS) | NEEDS(RUNNING) | NEEDS(BUSY) | NEEDS(RECENT))

/* Trouble shows when its first jobs end, and its start is known to about a step. */
#define SAME_MOMENT (3 * MINUTE)

typedef struct Rule Rule;

/* A finding of an earlier snapshot. Its severity is none once it has cleared. */
typedef struct {
    const Rule *rule;
    Severity severity;
    Instant since;
    Instant absent_at; /* when it was last seen not to hold before that, or 0 */
    Instant seen_at;
    bool has_returned;
    bool is_held; /* it stands only because it comes and goes */
    bool is_muted;
    const char *subject;
    const char *subject_id;
    const char *queue;
    const char *evidence;
    const char *action;
    Command command;
} KnownFinding;

/* One rule, applied to one row. The member of the union is that of the rule's table. */
typedef struct {
    const Builder *builder;
    const Rule *rule;
    const Map *known; /* a KnownFinding by key; like the next, empty for a first snapshot */
    const KnownWorkers *known_workers;
    const ActorNotes *notes; /* of the subject, if that is an actor's row */
    union {
        const Row *subject;
        const FleetRow *fleet;
        const QueueRow *queue;
        const ActorRow *actor;
        const WorkerRow *worker;
        const ScheduleRow *schedule;
    };
} RuleContext;

/* What a cause and its effect have in common. A worker's finding is in each queue that it serves.
 */
typedef enum { SAME_FLEET, SAME_QUEUE, SAME_ACTOR, SAME_SUBJECT, LINK_COUNT } Common;

typedef struct {
    const Rule *effect;
    Common common;
    bool (*only_if)(const Builder *builder, const FindingRow *cause, const FindingRow *effect);
} Explanation;

struct Rule {
    const char *name;
    const char *mark;
    const char *meaning;
    TableId subjects;
    Parts needs;         /* without all of these the rule is not judged */
    bool marks_failures; /* its findings also mark their actor's failures and error classes */
    bool rises; /* a warning of it takes the severity of what it explains, so that it leads */
    bool raises_cause;         /* it folds under a warning too, which takes its severity */
    bool borrows_remedy;       /* of an effect, as what ends that ends this too */
    const char *common_action; /* for several with one symptom; NULL keeps the first one's */
    const Threshold *thresholds[4];
    Explanation explains[32];                 /* the findings that fold under this one */
    void (*test)(const RuleContext *context); /* of each row of its table; may be NULL */
    void (*test_once)(
        const RuleContext *context); /* for subjects that have no row, or that it compares */
};

enum { NAMED_JOBS = 5 };

typedef struct {
    Severity severity;
    Instant since;        /* as far as the ledger shows it; none or unset for now */
    const char *action;   /* is copied */
    Command command;      /* in the snapshot's arena; without one, the finding has its remedy's */
    const JobCount *jobs; /* of an actor, whose jobs can lie in other queues than its own */
    Label job_ids[NAMED_JOBS];
    size_t job_count;
    const char *subject; /* with subject_id, for another subject than the context's row */
    const char *subject_id;
    const char *host;
    const char *symptom; /* such as an error class; those that began together with it are one */
    bool is_as_usual;    /* which makes it info */
} FindingDraft;

/* Keeps the first few, once each. */
void name_job(FindingDraft *draft, const char *id);
const char *rule_printf(const RuleContext *context, const char *format, ...) PRINTF_LIKE(2);

/* The format makes the evidence. */
PRINTF_LIKE(3)
FindingRow *raise_finding(const RuleContext *context, FindingDraft draft, const char *format, ...);
/* Lists the subject as one that this rule cannot decide, so that the status is no plain OK. */
void cannot_tell(const RuleContext *context, const char *reason);
/* The baseline of the context's actor. If it is unread, this cannot tell and returns NULL. */
const Baseline *need_baseline(const RuleContext *context);
/* Of a rule that is earlier in the list. NULL if it is muted, so that it suppresses nothing. */
const FindingRow *standing_finding(const Builder *builder, const Rule *rule,
                                   const char *subject_id);

double threshold(const RuleContext *context, const Threshold *which);
/* The same, but a fifth lower while the finding stands at that severity, so that it cannot flap. */
double threshold_with_hysteresis(const RuleContext *context, const Threshold *which,
                                 Severity severity);
bool was_raised(const RuleContext *context, Severity at_least);
/* Whether the oldest has been due for over held_seconds. */
bool job_count_is_held(const RuleContext *context, const JobCount *counted);
Label job_count_age(const RuleContext *context, const JobCount *counted);

Severity severity_of_open_fires(const RuleContext *context);

/* Conditions for explanations. */
bool has_most_due_jobs(const Builder *builder, const FindingRow *actor_cause,
                       const FindingRow *effect);
bool holds_the_slots(const Builder *builder, const FindingRow *cause, const FindingRow *effect);
bool is_on_same_host(const Builder *builder, const FindingRow *cause, const FindingRow *effect);
bool is_only_late(const Builder *builder, const FindingRow *cause,
                  const FindingRow *schedule_effect);
