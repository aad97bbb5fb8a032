/* What the rules about backlogs share: judging one by its outlook, and putting it in words. */
#pragma once

#include "rules/rule.h"

#define NEEDS_BACKLOG (NEEDS_DISPATCH | NEEDS(RUNNING) | NEEDS(RECENT))

/* A queue's backlog, or one actor's part of it. */
typedef struct {
    const CapacityRow *capacity;
    const ActorLoadRow *load; /* NULL for the whole queue */
    Limit limit;
    Outlook outlook;
    double jobs;
    double oldest_s;
    double clears_in_s;
    double arrivals_per_s;
    double departures_per_s;
    bool is_supposed;         /* its outlook counts on a change that is not measured yet */
    const char *after_change; /* what came of the last change of workers or caps, or NULL */
    const char *advice;       /* with the remedy, what would meet its goal; or NULL */
    const Remedy *remedy;
    Instant since;
    Instant last_claim_at;
} Backlog;

Backlog backlog_of_queue(const Builder *builder, const char *queue);
/* Its outlook is its queue's, unless it has a limit of its own. */
Backlog backlog_of_load(const Builder *builder, const ActorLoadRow *load);
/* Of the context's actor, the largest load that passes the test. NULL if none does. */
const ActorLoadRow *largest_load(const RuleContext *context,
                                 bool (*passes)(const ActorLoadRow *load));

/* Whether it has waited, or has grown, for over held_seconds. */
bool backlog_is_held(const RuleContext *context, const Backlog *backlog);
/* Info if it clears within its goal, and critical if it has waited as long with no end in sight. */
Severity backlog_severity(const RuleContext *context, const Backlog *backlog);
/* Says so in the queue's finding, if its oldest jobs are passed over for higher priorities. */
void blame_priority(const RuleContext *context, FindingRow *finding);
/* "2,100 due, growing for 9m" */
const char *backlog_state(const RuleContext *context, const Backlog *backlog);
const char *advice_without_remedy(const Backlog *backlog, Severity severity);
/* With its rates and state as evidence, and its remedy or what else can be done. */
FindingRow *raise_for_backlog(const RuleContext *context, const Backlog *backlog,
                              Severity severity);
/* Places an actor's finding in the load's queue. */
JobCount job_count_of_load(const RuleContext *context, const ActorLoadRow *load);

/* Conditions for explanations, about the actor of the cause and the queue of the effect. */
bool has_most_backlog(const Builder *builder, const FindingRow *cause, const FindingRow *effect);
/* The same, together with the actors that slowed when the cause began. */
bool slowed_most_backlog(const Builder *builder, const FindingRow *cause, const FindingRow *effect);
bool limits_the_queue(const Builder *builder, const FindingRow *cause, const FindingRow *effect);
