/* What is read only when someone asks, each in a transaction of its own between refreshes. */
#pragma once

#include "ledger/read_jobs.h"
#include "source/explorer.h"
#include "source/feed.h"
#include "source/incident_reader.h"

typedef enum {
    ON_DEMAND_MESSAGE,
    ON_DEMAND_JOB,
    ON_DEMAND_JOBS,
    ON_DEMAND_PAST,
    ON_DEMAND_EXPLORATION,
    ON_DEMAND_INCIDENTS,
    ON_DEMAND_COUNT
} OnDemandKind;

/* Zeroed is empty. */
typedef struct {
    Requests latest[ON_DEMAND_COUNT]; /* of each kind, only the last request counts */
    bool is_pending[ON_DEMAND_COUNT];
    PastReader past;
    IncidentReader incidents;
    Explorer *explorer; /* while its exploration is pending */
    bool has_buffers;   /* the last exploration met a ledger of TaskQ 0.2.2 */
    JobPage search;     /* what has been found so far, while the search for a page goes on */
} OnDemandReads;

void on_demand_accept(OnDemandReads *on_demand, const Request *request);
bool on_demand_is_pending(const OnDemandReads *on_demand);
/* Whether the next cannot begin before a refresh has shown what the workers' buffers hold. */
bool on_demand_awaits_refresh(const OnDemandReads *on_demand, const Watcher *live);
/* Whether the next is the rest of a long read, which should leave the server time for itself. */
bool on_demand_is_long(const OnDemandReads *on_demand);
/* Works on one, and puts its answer in the state. After a Trouble it stays pending. */
Trouble on_demand_serve(OnDemandReads *on_demand, const Watcher *live, Window window,
                        double budget_s, SourceState *state);
/* Answers all that are pending with the state's cause. */
void on_demand_fail(OnDemandReads *on_demand, SourceState *state);
void on_demand_free(OnDemandReads *on_demand);
